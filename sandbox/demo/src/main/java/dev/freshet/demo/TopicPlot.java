package dev.freshet.demo;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.simulation.Audit;
import java.util.List;
import java.util.function.Consumer;

/** The demo into a topic, which ends with an audit of every change. */
record TopicPlot(AuditedSandbox audited, Consumer<String> narrate) implements Plot {
  private record Figures(@JsonUnwrapped Audit audit, boolean replicaMatches) {}

  @Override
  public String sink() {
    return "sink: {type: pubsub, topic: orders-changes}\n";
  }

  @Override
  public String awaitDelivery() throws InterruptedException {
    audited.await("changes on the topic", () -> audited.firstMessage().isPresent());
    return "Changes arrive on the topic, such as: " + audited.firstMessage().orElseThrow();
  }

  @Override
  public Ending end(List<Audit.Claim> gaps) throws InterruptedException {
    narrate.accept("\n6. An audit compares what was written with what a subscriber received.");
    Audit audit = audited.audit(gaps);
    boolean replicaMatches = audited.replicaMatches();
    boolean passed = audit.passed() && replicaMatches;
    return new Ending(
        passed,
        new Figures(audit, replicaMatches),
        """
           written:   %d
           delivered: %d
           expired:   %d (inside the announced gap)
           missing:   %d
           A replica built from the topic alone %s the table.

        The audit %s\
        """
            .formatted(
                audit.written(),
                audit.delivered(),
                audit.expired(),
                audit.missing(),
                replicaMatches ? "equals" : "DIFFERS FROM",
                passed ? "passed." : "FAILED. " + String.join(". ", audit.faults())));
  }
}
