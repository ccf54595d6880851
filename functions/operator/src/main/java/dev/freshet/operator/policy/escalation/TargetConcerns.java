package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.request.Pin;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.operator.policy.recovery.Lateness;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;
import java.util.Optional;

/** A missed target that no other concern explains. */
final class TargetConcerns {
  private TargetConcerns() {}

  static Optional<ToDo> of(PipelineRecord record, Instant now) {
    return losesGround(record, now)
        .or(() -> frozenWithNoJob(record, now))
        .or(() -> stillStale(record, now))
        .map(
            why ->
                ToDo.of(
                    Concern.MISSES_TARGET,
                    "The stream is %s behind, past its target of %s, and %s"
                        .formatted(
                            Durations.rounded(record.freshness(now)),
                            Durations.format(record.spec().freshness().target()),
                            why)));
  }

  private static Optional<String> losesGround(PipelineRecord record, Instant now) {
    return Lateness.needsPerson(record, now)
        ? Optional.of(
            "is not catching up in good time. "
                + record.observed().note()
                + record.active().flatMap(job -> advice(record, job, now)).orElse(""))
        : Optional.empty();
  }

  /**
   * A page stands until the target is met, so that neither a wavering pace nor a restart calls
   * anyone twice.
   */
  private static Optional<String> stillStale(PipelineRecord record, Instant now) {
    return record.observed().has(Obstacle.MissedTarget.class)
            && record.outbox().escalated().contains(Text.of(Concern.MISSES_TARGET))
            && record.desired().wantsJob()
            && record.isStale(now)
        ? Optional.of("this clears once it meets that target. " + record.observed().note())
        : Optional.empty();
  }

  private static Optional<String> advice(PipelineRecord record, Phase.Active job, Instant now) {
    Diagnosis cause = Diagnoses.of(record, job, now);
    Optional<String> remedy =
        switch (cause) {
          case TOO_FEW_WORKERS -> moreWorkers(record, now);
          // After this long, a sink that is down would have shown itself.
          case REPLICATION_STALL -> Optional.of("check Bigtable's replication");
          default -> cause.remedy();
        };
    return remedy.map(text -> " The diagnosis is %s: %s.".formatted(Text.of(cause), text));
  }

  /** Empty while Dataflow or Freshet can still add some. */
  private static Optional<String> moreWorkers(PipelineRecord record, Instant now) {
    Optional<Pin> pin = record.desired().pinAt(now);
    int most = pin.map(Pin::bounds).orElse(record.spec().workers().limits()).max();
    return record.observed().scaling().track().marks().stream()
        .findFirst()
        .filter(mark -> mark.workers() >= most)
        .map(unused -> pin.isPresent() ? "raise the pin, or send unpin" : "raise workers.max");
  }

  /**
   * A freeze is a person's choice, but the end of the job under it is not, and nothing starts
   * another.
   */
  private static Optional<String> frozenWithNoJob(PipelineRecord record, Instant now) {
    return record.desired().isFrozen()
            && record.desired().wantsJob()
            && record.phase() instanceof Phase.Waiting
            && record.isStale(now)
        ? Optional.of(
            "has no job, which Freshet may not start while it is frozen; send unfreeze, or suspend"
                + " to leave it so.")
        : Optional.empty();
  }
}
