package dev.freshet.stories.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.sandbox.alerting.AlertPolicy;
import dev.freshet.sandbox.bigtable.AppProfile;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Simulation;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalingTest extends Scenario {
  @Test
  void aHealthyStreamWithSpikesToFourMinutesIsNeverScaledUp() {
    deploy("workers: {min: 2, max: 20}");
    for (int spike = 0; spike < 4; spike++) {
      run(minutes(30));
      bigtable.faults().setReplicationStalled(true);
      run(minutes(2));
      bigtable.faults().setReplicationStalled(false);
    }

    assertThat(events(EventType.SCALED)).isEmpty();
    assertThat(boundsInForce().min()).isEqualTo(2);
  }

  @Test
  void theLagOfASlowStartCausesNoScaleUp() {
    dataflow.faults().holdLaunches(true);
    deploy();
    run(minutes(25));
    dataflow.faults().holdLaunches(false);
    run(hours(1));

    assertThat(events(EventType.SCALED)).isEmpty();
  }

  @Test
  void aBurstRaisesTheMinimumOfTheSameJobAndCalmLowersIt() {
    restOnOneWorker(4);
    String id = jobId();
    Bounds resting = boundsInForce();
    writesPerStep = 100;
    Event up = runUntil(EventType.SCALED);
    run(minutes(2));
    assertThat(up.reason()).contains("Freshness is");
    assertThat(boundsInForce().min()).isGreaterThan(resting.min());
    assertThat(up.details())
        .containsEntry("diagnosis", "too-few-workers")
        .containsKeys("freshnessSeconds", "pace", "workers", "cpu", "neededWorkers");

    writesPerStep = 1;
    runUntil(() -> boundsInForce().min() == resting.min() && job().workers() == 1);
    assertSameJobStillRuns(id);
    List<JobFacts.Update> updates = job().updates();
    for (int i = 1; i < updates.size(); i++) {
      assertThat(Duration.between(updates.get(i - 1).time(), updates.get(i).time()))
          .isGreaterThanOrEqualTo(minutes(1));
      assertThat(updates.get(i).bounds().max()).isLessThanOrEqualTo(4);
    }
  }

  @Test
  void alertsAloneScaleUpAndDown() {
    holdTheMaximumDown();
    bigtable.faults().setReplicationStalled(false);
    run(minutes(20));
    sim.services().scheduler().pause();
    writesPerStep = 2400;
    runUntil(EventType.SCALED);
    writesPerStep = 1;
    assertThat(sim.services().alerting().raised()).isNotEmpty();
    run(minutes(2));
    assertThat(boundsInForce().min()).isGreaterThan(1);

    runUntil(() -> boundsInForce().min() == 1 && job().workers() == 1);
    assertThat(boundsInForce().max()).isEqualTo(20);
  }

  @Test
  void anIdlePipelineKeepsItsMinimumEvenThroughAStall() {
    writesPerStep = 0;
    deployUntilGood("workers: {min: 2, max: 20}");
    run(hours(2));
    bigtable.faults().setReplicationStalled(true);
    run(minutes(20));

    assertThat(events(EventType.SCALED)).isEmpty();
    assertThat(job().workers()).isEqualTo(2);
  }

  @Test
  void aReplicationStallIsNamedAndGetsNoWorkers() {
    holdTheMaximumDown();
    run(minutes(20));

    assertThat(status().diagnosis()).contains(Diagnosis.REPLICATION_STALL);
    assertThat(job().workers()).isLessThanOrEqualTo(2);
  }

  @Test
  void aJobThatStarvesUnderADeadOperatorsMaximumOpensTheWatermarkAlert() {
    holdTheMaximumDown();
    bigtable.faults().setReplicationStalled(false);
    run(minutes(20));
    Bounds held = boundsInForce();
    int alertsBefore = sim.services().alerting().raised().size();
    sim.wire()
        .tap(
            (name, call) -> {
              throw new Simulation.Death();
            });

    writesPerStep = 2400;
    run(minutes(50));

    assertThat(boundsInForce()).isEqualTo(held);
    assertThat(sim.services().alerting().raised().stream().skip(alertsBefore))
        .anyMatch(alert -> alert.signal().equals(AlertPolicy.WATERMARK_AGE));
  }

  @ParameterizedTest
  @CsvSource({"0.9, 0.9, Bigtable is at 90% CPU", "0.3, 0.95, its hottest node at 95% CPU"})
  void aBusyBigtableGetsNoMoreReadersUntilItHasRoom(double mean, double hottest, String named) {
    deployUntilGood("workers: {min: 1, max: 20}");
    setClusterCpu(AppProfile.CLUSTER, mean, hottest);
    writesPerStep = 2400;

    assertThat(runUntil(EventType.ESCALATED).reason()).contains(named);
    assertThat(job().workers()).isLessThanOrEqualTo(3);

    setClusterCpu(AppProfile.CLUSTER, 0.5, 0.6);
    runUntil(() -> job().workers() > 4);
  }

  @Test
  void aBusyClusterThatTheStreamDoesNotReadHoldsNothingBack() {
    holdTheMaximumDown();
    bigtable.faults().setReplicationStalled(false);
    setClusterCpu("batch-c2", 1, 1);
    writesPerStep = 2400;

    runUntil(() -> job().workers() > 4);
    assertThat(events(EventType.ESCALATED)).isEmpty();
  }

  @Test
  void aRefusedMinimumIsFollowedByASmallerOneUnderTheHigherMaximum() {
    List.of("order#1", "order#2", "order#3", "order#4").forEach(stream::splitAt);
    restOnOneWorker(20);
    dataflow.faults().refuseLeaps(true);
    writesPerStep = 100;

    runUntil(() -> job().workers() > 3);
    assertThat(record().observed().scaling().change().isWary(now())).isTrue();
    assertThat(events(EventType.ESCALATED)).isEmpty();
  }

  @Test
  void aRefusedMinimumOfTheSpecDoesNotHoldTheMaximumDown() {
    List.of("order#1", "order#2", "order#3", "order#4").forEach(stream::splitAt);
    restOnOneWorker(20);
    dataflow.faults().refuseLeaps(true);
    deploy("workers: {min: 4, max: 20}");
    writesPerStep = 100;
    run(minutes(3));
    assertThat(boundsInForce()).isEqualTo(new Bounds(1, 20));

    runUntil(() -> boundsInForce().min() >= 4);
    run(minutes(30));
    assertThat(events(EventType.PINNED)).isEmpty();
  }

  @Test
  void anOutageIsNotTakenForARefusedMinimum() {
    restOnOneWorker(4);
    failAll("setBounds", CloudException.Status.UNAVAILABLE);
    writesPerStep = 100;
    runUntil(EventType.SCALED);
    run(minutes(5));
    sim.wire().clear();
    runUntil(() -> job().workers() == 4);

    assertThat(record().observed().scaling().change().isWary(now())).isFalse();
  }

  @Test
  void aRefusedPeakIsReachedInSteps() {
    dataflow.faults().refuseLeaps(true);
    deployUntilGood(
        "scaling: {peaks: {early: {from: '3:00', to: '04:00', timeZone: Europe/Paris, min: 8}}}");

    runUntil(() -> job().workers() == 8);
    assertThat(events(EventType.ESCALATED)).isEmpty();
  }

  @Test
  void aRewindOnWorkersThatWaitOnCallsCatchesUpAndPagesNobody() {
    dataflow.faults().slowWorkers(1, 0.6);
    writesPerStep = 120;
    deployUntilGood("workers: {min: 1, max: 20}");
    run(hours(2));
    control("restart", "from: '" + now().minus(minutes(75)) + "'");
    runUntil(EventType.RESTARTED);
    run(minutes(50));

    assertThat(job().progress().orElseThrow().watermark().orElseThrow())
        .isAfter(now().minus(minutes(10)));
    assertThat(events(EventType.ESCALATED)).isEmpty();
  }

  @Test
  void aSinkThatIsDownIsNotCalledAStall() {
    writesPerStep = 100;
    deployUntilGood();
    jobs.setSink(SinkState.BLOCKING);
    run(minutes(15));

    assertThat(status().diagnosis()).contains(Diagnosis.SINK_DOWN);
  }

  @Test
  void aScheduledPeakHasItsWorkersWhenItStartsAndGivesThemBack() {
    deployUntilGood(
        "scaling: {peaks: {early: {days: [Monday], from: '3:00', to: '03:30', timeZone:"
            + " Europe/Paris, min: 6}}}");
    runUntil(() -> !now().isBefore(Instant.parse("2027-03-01T02:00:00Z")));

    assertThat(job().workers()).isEqualTo(6);
    assertThat(events(EventType.SCALED))
        .singleElement()
        .matches(event -> event.reason().contains("scheduled peak"));

    run(hours(1));
    assertThat(job().workers()).isEqualTo(1);
  }

  @Test
  void missingMetricsNeverShrink() {
    Bounds raised = raiseBounds();
    failAll("listTimeSeries", CloudException.Status.UNAVAILABLE);
    run(hours(1));

    assertThat(boundsInForce().min()).isGreaterThanOrEqualTo(raised.min());
    assertThat(boundsInForce().max()).isGreaterThanOrEqualTo(raised.max());
    assertThat(status().diagnosis()).contains(Diagnosis.UNKNOWN);
  }

  @Test
  void unknownFreshnessNeverShrinks() {
    Bounds raised = raiseBounds();
    failAll("readCheckpoint", CloudException.Status.UNAVAILABLE);
    run(hours(1));

    assertThat(boundsInForce().min()).isGreaterThanOrEqualTo(raised.min());
    assertThat(boundsInForce().max()).isGreaterThanOrEqualTo(raised.max());
  }

  @Test
  void anUpdateThatWasNeverSentIsSentAgain() {
    once(
        "setBounds",
        call -> {
          throw new Simulation.Death();
        });
    deployUntilGood("workers: {min: 5, max: 20}");

    assertThat(boundsInForce().min()).isEqualTo(5);
  }

  @Test
  void anUpdateThatLandsLateIsCorrectedAndNotTakenForAPersons() {
    deployUntilGood();
    List<Supplier<Object>> late = new ArrayList<>();
    once(
        "setBounds",
        call -> {
          late.add(call);
          throw new Simulation.Death();
        });
    control("pin", "min: 30, max: 40");
    control("unpin");
    run(hours(1));
    var unused = late.get(0).get();
    run(minutes(3));

    assertThat(boundsInForce().max()).isLessThanOrEqualTo(20);
    assertThat(events(EventType.PINNED)).isEmpty();
  }

  @Test
  void theEndOfAPinDoesNotBringBackAMaximumFromBeforeIt() {
    restOnOneWorker(20);
    control("pin", "min: 4, max: 4");
    run(minutes(10));
    writesPerStep = 90;
    run(minutes(30));

    control("unpin");
    run(minutes(3));

    assertThat(boundsInForce().max()).as(timeline()).isGreaterThanOrEqualTo(3);
  }

  @Test
  void adviseReportsAndSendsNothing() {
    deployUntilGood("workers: {min: 1, max: 2}", "scaling: {mode: advise}");
    writesPerStep = 2400;

    assertThat(runUntil(EventType.ADVISED).reason()).contains("would move");
    assertThat(job().updates()).hasSize(1);
    assertThat(boundsInForce()).isEqualTo(new Bounds(1, 2));
  }

  @Test
  void staleAtTheMaximumIsEscalated() {
    dataflow.faults().slowWorkers(1, 1);
    deployUntilGood("workers: {min: 1, max: 1}");
    writesPerStep = 75;

    assertThat(runUntil(Concern.AT_MAXIMUM).reason())
        .containsPattern("raise workers.max from 1 to [789],");
  }

  /** A worker does 30 changes a step. */
  private void restOnOneWorker(int max) {
    dataflow.faults().slowWorkers(1, 1);
    writesPerStep = 10;
    deployUntilGood("workers: {min: 1, max: " + max + "}");
    bigtable.faults().setReplicationStalled(true);
    runUntil(() -> boundsInForce().max() == 1);
    bigtable.faults().setReplicationStalled(false);
    run(minutes(15));
  }

  private void holdTheMaximumDown() {
    writesPerStep = 400;
    deployUntilGood("workers: {min: 1, max: 20}");
    bigtable.faults().setReplicationStalled(true);
    runUntil(() -> boundsInForce().max() <= 2);
  }

  private void setClusterCpu(String cluster, double mean, double hottestNode) {
    sim.services()
        .monitoring()
        .setClusterCpu(DemoProject.PROJECT, DemoProject.INSTANCE, cluster, mean, hottestNode);
  }

  private Bounds raiseBounds() {
    restOnOneWorker(4);
    writesPerStep = 100;
    runUntil(EventType.SCALED);
    writesPerStep = 1;
    run(minutes(1));
    assertThat(boundsInForce().min()).isGreaterThan(1);
    return boundsInForce();
  }
}
