package dev.freshet.stories.requests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Limits;
import dev.freshet.operator.loop.Message;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.Transition;
import dev.freshet.operator.stored.RecordFormat;
import dev.freshet.stories.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LimitsTest extends Scenario {
  @Test
  void aFloodIsRefusedWithNoLookUpAndHoldsUpNoOtherPipeline() {
    // Raised, or Dataflow's own quota would slow the flood before Freshet's limit could refuse it.
    dataflow.setQuotas(25, 10_000);
    String plan = deployRequest().replaceFirst("\\{", "{\"dryRun\":true,");
    List<Message> flood = new ArrayList<>();
    for (int i = 0; i < Limits.REQUESTS_PER_MINUTE; i++) {
      flood.add(message(plan));
      assertThat(answer(flood.get(i)).type()).isEqualTo(EventType.PLANNED);
    }
    List<String> calls = new ArrayList<>();
    sim.wire()
        .tap(
            (method, call) -> {
              calls.add(method);
              return call.get();
            });

    assertThat(answer(message(deployRequest())).reason()).contains("more than 300 requests");
    assertThat(calls).isSubsetOf("load", "answer", "append", "publish");
    assertThat(answer(flood.get(0)).type()).as("a redelivery").isEqualTo(EventType.PLANNED);
    assertThat(deploy("name: other").type()).isEqualTo(EventType.ACCEPTED);
    sim.clock().advance(minutes(1));
    assertThat(deploy().type()).isEqualTo(EventType.ACCEPTED);
  }

  @Test
  void aFullDeploymentTakesNoNewPipelineUntilOneIsDeleted() {
    deploy();
    String live = RecordFormat.write(record());
    for (int i = 1; i < Limits.PIPELINES; i++) {
      sim.store().overwrite("p" + i, renamed(live, "p" + i));
    }

    assertThat(answer(message(deployRequest("name: more"))).reason())
        .contains("its limit of 5000 pipelines");
    assertThat(answer(message(deployRequest("workers: {max: 3}"))).type())
        .isEqualTo(EventType.ACCEPTED);
    sim.store()
        .overwrite(
            "p1",
            renamed(
                RecordFormat.write(
                    record().move(Transition.DELETE, Phase.Deleted.of(now(), Optional.empty()))),
                "p1"));
    assertThat(answer(message(deployRequest("name: more"))).type()).isEqualTo(EventType.ACCEPTED);
  }

  private static String renamed(String record, String name) {
    return record.replace("\"name\":\"orders\"", "\"name\":\"" + name + "\"");
  }

  private Event answer(Message request) {
    int before = sim.published().size();
    sim.operator().onRequest(request);
    return sim.published().get(before);
  }
}
