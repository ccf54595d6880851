package dev.freshet.stories.requests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.freshet.api.event.Concern;
import dev.freshet.api.event.EventType;
import dev.freshet.api.request.Pin;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.status.Status;
import dev.freshet.api.text.Json;
import dev.freshet.operator.loop.Message;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.sandbox.dataflow.Quirk;
import dev.freshet.sandbox.dataflow.RuntimeUpdate;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.stories.Scenario;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlsTest extends Scenario {
  private String first;

  @BeforeEach
  void runForAWhile() {
    first = deployAndRun(minutes(30));
  }

  @Test
  void suspendDrainsAndResumeCarriesOnUnderTheSameName() {
    control("suspend");
    runUntil(EventType.SUSPENDED);
    run(hours(2));
    assertThat(job(first).state()).isEqualTo(JobState.DRAINED);
    assertThat(status().state()).isEqualTo(Status.State.SUSPENDED);

    control("resume");
    runUntil(EventType.RESUMED);
    assertThat(resumed(job())).isTrue();
    assertThat(streamName(job())).isEqualTo(streamName(job(first)));
    assertNothingLost();
  }

  @Test
  void aDrainThatHangsIsCancelledAndItsNameIsNotResumed() {
    jobs.setSink(SinkState.BUFFERING);
    run(minutes(10));
    control("suspend");
    runUntil(EventType.SUSPENDED);
    assertThat(job(first).state()).isEqualTo(JobState.CANCELLED);

    jobs.setSink(SinkState.UP);
    control("resume");
    assertThat(resumed(job())).isFalse();
    runUntilGood();
    assertNothingLost();
  }

  @Test
  void restartFromAnEarlierTimeReplaysWithNoRewind() {
    Instant from = now().minus(minutes(20)).truncatedTo(ChronoUnit.SECONDS);
    control("restart", "from: '" + from + "'");
    runUntil(EventType.RESTARTED);

    assertThat(start(job())).isEqualTo(from);
    assertNothingLost();
  }

  @Test
  void restartFromALaterTimeRecordsTheSkipAsAGap() {
    control("suspend");
    run(hours(2));
    Instant from = now().minus(minutes(5)).truncatedTo(ChronoUnit.SECONDS);
    control("restart", "from: '" + from + "'");
    control("resume");
    runUntilGood();

    assertThat(time(events(EventType.GAP).get(0), "to")).isEqualTo(from).isEqualTo(start(job()));
    assertLossesLieInAnnouncedGaps();
  }

  @Test
  void restartFromATimeThatCannotBeReadIsRefused() {
    assertThat(control("restart", "from: '" + now().minus(hours(25)) + "'").reason())
        .contains("outside the table's retention");
    assertThat(control("restart", "from: '" + now().plus(hours(1)) + "'").reason())
        .contains("in the future");
    run(minutes(5));
    assertSameJobStillRuns(first);
  }

  @Test
  void deleteDrainsRemovesTheConnectorsRowsAndIsNotUndoneByAnOlderDeploy() {
    Message older = message(deployRequest("workers: {max: 7}"));
    control("delete");
    runUntil(EventType.DELETED);
    sim.operator().onRequest(older);
    run(minutes(10));

    assertThat(launched()).singleElement().matches(job -> job.state() == JobState.DRAINED);
    assertThat(bigtable.rows(DemoTables.METADATA, "default").scan(ByteString.EMPTY)).isEmpty();
    assertThat(events(EventType.SUPERSEDED)).hasSize(1);

    deployUntilGood();
    assertThat(streamName(job())).isNotEqualTo(streamName(job(first)));
  }

  @Test
  void aKeptJobRunsOnBlocksANewDeployAndCanBeAdoptedAgain() {
    control("delete", "keepJob: true");
    run(minutes(10));
    assertThat(status().state()).isEqualTo(Status.State.DELETED);

    deploy();
    assertThat(status().attention()).singleElement().asString().contains(first, "adopt");
    assertThat(
            send(Json.write(Map.of("action", "adopt", "jobId", first, "pipeline", spec()))).type())
        .isEqualTo(EventType.ACCEPTED);
    runUntilGood();

    assertSameJobStillRuns(first);
    assertNothingLost();
  }

  @Test
  void aPinOverridesTheSpecsMaximumAndExpiresByItself() {
    control("pin", "min: 30, max: 40, for: 1h");
    run(minutes(55));
    assertThat(boundsInForce()).isEqualTo(new Bounds(30, 40));

    run(minutes(10));
    assertThat(boundsInForce().min()).isEqualTo(1);
    assertThat(boundsInForce().max()).isLessThanOrEqualTo(20);
  }

  @Test
  void unpinEndsAPinAndNoPinPassesTheDeploymentsCeiling() {
    assertThat(control("pin", "min: 1, max: 101").reason()).contains("from 1 to 100");
    control("pin", "min: 8, max: 8");
    run(minutes(3));
    control("unpin");
    run(minutes(3));

    assertThat(job().updates())
        .extracting(update -> update.bounds().min())
        .containsSubsequence(8, 1);
  }

  @Test
  void aFrozenPipelineIsOnlyReportedOn() {
    control("freeze");
    sim.cloud().jobs().job(first).breakReader();
    run(hours(1));
    assertSameJobStillRuns(first);
    assertThat(status().note()).contains("Frozen", "stuck");
    assertThat(events(EventType.ADVISED)).isNotEmpty();

    control("unfreeze");
    runUntil(EventType.RESTARTED);
    assertNothingLost();
  }

  @Test
  void aDeployClearsNoSuspensionPinOrFreeze() {
    control("pin", "min: 2, max: 3");
    control("suspend");
    runUntil(EventType.SUSPENDED);
    control("freeze");
    deploy("job: {machineType: n2-standard-4}");
    run(minutes(10));

    assertThat(status().state()).isEqualTo(Status.State.SUSPENDED);
    assertThat(status().pin()).isPresent();
    assertThat(status().frozen()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobStoppedFromTheConsoleBecomesSuspended(boolean cancel) {
    if (cancel) {
      dataflow.cancel(DemoProject.LOCATION, first, false);
    } else {
      dataflow.drain(DemoProject.LOCATION, first);
    }
    assertThat(runUntil(EventType.SUSPENDED).reason()).contains("by hand");
    run(hours(1));
    assertThat(launched()).hasSize(1);

    control("resume");
    assertThat(resumed(job())).isEqualTo(!cancel);
    runUntilGood();
    assertNothingLost();
  }

  @Test
  void aStopByHandAlsoHoldsForAReplacementThatWasAskedForBeforeIt() {
    dataflow.faults().holdLaunches(true);
    dataflow.launch(DemoProject.LOCATION, job(first).request().replacing(Map.of()));
    jobs.setSink(SinkState.BLOCKING);
    run(minutes(2));
    dataflow.drain(DemoProject.LOCATION, first);
    runUntil(Concern.STOPPED_BY_HAND);
    dataflow.faults().holdLaunches(false);
    jobs.setSink(SinkState.UP);
    run(hours(1));

    assertThat(launched()).hasSize(2).allMatch(job -> job.state().isTerminal());
    assertThat(status().concerns()).containsExactly("stopped-by-hand");
    control("resume");
    runUntilGood();
    assertNothingLost();
  }

  @Test
  void aPersonsDrainThatHangsIsLeftToThemButNotInSilence() {
    sim.cloud().jobs().job(first).breakReader();
    dataflow.drain(DemoProject.LOCATION, first);

    assertThat(runUntil(Concern.SLOW_DRAIN).reason()).contains("someone began it by hand");
    assertThat(job(first).state()).isEqualTo(JobState.DRAINING);
    control("resume");
    runUntilGood();
    assertNothingLost();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void boundsChangedByHandBecomeATemporaryPin(boolean echoed) {
    dataflow.faults().setQuirks(echoed ? Set.of() : Set.of(Quirk.GET_OMITS_RUNTIME_PARAMS));
    dataflow.update(DemoProject.LOCATION, first, RuntimeUpdate.bounds(7, 150));
    runUntil(EventType.PINNED);
    run(hours(3));
    assertThat(boundsInForce()).isEqualTo(new Bounds(7, 150));

    run(minutes(70));
    assertThat(boundsInForce().max()).isLessThanOrEqualTo(20);
    assertThat(events(EventType.PINNED)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void requestsGiveTheSameResultInAnyOrder(long seed) {
    List<Message> requests = new ArrayList<>();
    for (String json :
        List.of(
            controlRequest("freeze", ""),
            deployRequest("workers: {max: 5}"),
            controlRequest("pin", "min: 1, max: 2"),
            controlRequest("delete", ""),
            controlRequest("resume", ""),
            deployRequest("workers: {max: 9}"),
            controlRequest("suspend", ""),
            controlRequest("pin", "min: 3, max: 4"))) {
      requests.add(message(json));
    }
    Collections.shuffle(requests, new Random(seed));
    for (Message request : requests) {
      sim.operator().onRequest(request);
      run(minutes(seed % 3 * 3));
    }
    run(minutes(20));

    assertThat(record().spec().workers().max()).isEqualTo(9);
    assertThat(status().state()).isEqualTo(Status.State.SUSPENDED);
    assertThat(status().frozen()).isFalse();
    assertThat(status().pin().map(Pin::bounds)).contains(new Bounds(3, 4));
  }
}
