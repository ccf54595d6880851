package dev.freshet.stories.escalation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.status.Status;
import dev.freshet.api.text.Json;
import dev.freshet.operator.status.Statuses;
import dev.freshet.sandbox.bigtable.Faults;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrueStatusTest extends Scenario {
  @Test
  void aStopInTheConsolePagesAtOnceUntilSomeoneOwnsIt() {
    dataflow.cancel(DemoProject.LOCATION, deployAndRun(minutes(5)), false);
    assertPagesWithin(minutes(3), Concern.STOPPED_BY_HAND);
    control("suspend");
    assertThat(status().attention()).isEmpty();
  }

  @Test
  void aStreamThatMissesItsOwnTargetPagesAndTheTextGoesWithTheCause() {
    dataflow.faults().slowWorkers(1, 1);
    deployUntilGood("workers: {max: 1}");
    writesPerStep = 75;
    runUntil(() -> status().health() == Status.Health.STALE);
    assertPagesWithin(minutes(16), Concern.MISSES_TARGET);
    String first = status().attention().get(0);
    assertThat(first).contains("raise workers.max");
    run(minutes(2));
    assertThat(status().attention()).doesNotContain(first);
    writesPerStep = 1;
    runUntil(() -> status().health() == Status.Health.HEALTHY);
    assertThat(status().attention()).isEmpty();
  }

  @Test
  void aJobThatFailsUnderAFreezePagesOnceTheTargetIsMissed() {
    deployUntilGood();
    control("freeze");
    dataflow.fail(DemoProject.LOCATION, jobId(), "Workflow failed");
    assertPagesWithin(minutes(11), Concern.MISSES_TARGET);
    assertThat(status().attention()).singleElement().asString().contains("unfreeze");
    control("unfreeze");
    runUntil(() -> status().health() == Status.Health.HEALTHY);
  }

  @Test
  void anUpgradeThatWasRolledBackShowsUntilTheNextDeploy() {
    deployUntilGood();
    dataflow.faults().failNextLaunches(1, "Failed to start the VM");
    deploy("job: {machineType: n2-standard-4}");
    runUntil(Concern.ROLLED_BACK);
    run(hours(1));
    assertThat(status().attention()).singleElement().asString().contains("given up");
    deploy();
    run(minutes(1));
    assertThat(status().attention()).isEmpty();
  }

  @Test
  void deadLettersPageAndDiscardingThemIsRecordedAndHealed() {
    deployUntilGood();
    String letters = job().request().parameters().get("dlqDirectory") + "severe/a.jsonl";
    sim.services().storage().put(letters, ByteString.copyFromUtf8("{}"));
    assertPagesWithin(minutes(10), Concern.DEAD_LETTERS);
    control("discard", "files: 1, sender: ada");
    sim.services().storage().delete(DemoProject.WORK_BUCKET, letters.split("/", 4)[3]);
    assertThat(events(EventType.DISCARDED)).hasSize(1);
    assertThat(events(EventType.ACCEPTED))
        .last()
        .matches(event -> "ada".equals(event.details().get("sender")));
    run(hours(1));
    assertThat(status().attention()).isEmpty();
  }

  @Test
  void aSinkThatIsDownIsNamed() {
    deployUntilGood();
    jobs.setSink(SinkState.BLOCKING);
    Instant since = now();
    runUntil(() -> !status().attention().isEmpty());
    assertThat(now()).isBefore(since.plus(minutes(16)));
    assertThat(status().diagnosis()).isNotEqualTo(Optional.of(Diagnosis.REPLICATION_STALL));
    assertThat(status().attention()).anyMatch(toDo -> toDo.contains("sink"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pin", "advise", "off"})
  void aSinkThatIsDownIsNamedThoughFreshetDoesNotScaleTheJob(String how) {
    deployUntilGood("scaling: {mode: '%s'}".formatted(how.equals("pin") ? "auto" : how));
    if (how.equals("pin")) {
      control("pin", "min: 2, max: 20");
    }
    run(minutes(20));
    assertThat(status().diagnosis()).contains(Diagnosis.HEALTHY);

    jobs.setSink(SinkState.BLOCKING);
    runUntil(() -> !status().attention().isEmpty());

    assertThat(status().diagnosis()).contains(Diagnosis.SINK_DOWN);
    assertThat(status().attention())
        .singleElement()
        .asString()
        .contains("check the sink")
        .doesNotContain("workers.max");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aStreamThatItsPinStarvesIsToldOfThePin(int workers) {
    dataflow.faults().slowWorkers(1, 1);
    deployUntilGood("workers: {max: 2}");
    control("pin", "min: %1$d, max: %1$d".formatted(workers));
    writesPerStep = 150;

    assertThat(runUntil(Concern.MISSES_TARGET).reason())
        .contains("unpin")
        .doesNotContain("workers.max");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "advise", "off"})
  void aStallIsNotAnsweredWithMoreWorkers(String mode) {
    deployUntilGood("scaling: {mode: '%s'}".formatted(mode));
    bigtable.faults().setReplicationStalled(true);

    assertThat(runUntil(Concern.MISSES_TARGET).reason())
        .contains("check Bigtable's replication")
        .doesNotContain("workers.max");
  }

  @Test
  void neitherARestartNorAnUnpinEndsThePageOrBlamesTheMaximum() {
    dataflow.faults().slowWorkers(1, 1);
    List.of("order#1", "order#2", "order#3", "order#4").forEach(stream::splitAt);
    deployUntilGood();
    control("pin", "min: 1, max: 1");
    writesPerStep = 75;
    runUntil(Concern.MISSES_TARGET);

    control("restart");
    for (int i = 0; i < 60; i++) {
      run(STEP);
      assertThat(status().attention()).as(timeline()).isNotEmpty();
    }
    control("unpin");
    runUntil(
        () -> {
          assertThat(status().attention()).noneMatch(toDo -> toDo.contains("workers.max"));
          return status().health() == Status.Health.HEALTHY;
        });

    assertThat(status().attention()).isEmpty();
    assertThat(events(EventType.ESCALATED)).as(timeline()).hasSize(1);
  }

  @Test
  void aPositionThatHasExpiredIsNotBlamedOnTheSink() {
    expireInAnOutage();

    for (int i = 0; i < 40; i++) {
      run(STEP);
      Status status = status();
      assertThat(status.diagnosis()).isNotEqualTo(Optional.of(Diagnosis.SINK_DOWN));
      assertThat(status.concerns()).doesNotContain("bottleneck");
      assertThat(status.attention().stream().anyMatch(toDo -> toDo.contains("has fallen out")))
          .isEqualTo(status.retentionHeadroomSeconds().orElseThrow() <= 0);
    }
    assertThat(events(EventType.GAP)).hasSize(1);
  }

  @Test
  void aCatchUpThatIsInGoodTimeOnlyNowAndThenPagesOnce() {
    dataflow.faults().slowWorkers(1, 1);
    deployUntilGood();
    control("pin", "min: 1, max: 1");
    writesPerStep = 60;
    run(minutes(20));

    for (int i = 0; i < 8; i++) {
      writesPerStep = i % 2 == 0 ? 33 : 23;
      run(minutes(10));
    }

    assertThat(events(EventType.ESCALATED)).as(timeline()).hasSize(1);
    writesPerStep = 1;
    runUntil(() -> status().health() == Status.Health.HEALTHY);
  }

  @Test
  void aSinkThatIsDownBehindABufferIsNamedThoughTheCheckpointKeepsUp() {
    deployUntilGood();
    jobs.setSink(SinkState.BUFFERING);
    assertPagesWithin(minutes(17), Concern.UNCONFIRMED);
    assertThat(status().diagnosis()).contains(Diagnosis.SINK_DOWN);
    assertThat(status().note()).doesNotContain("replication");
    assertThat(status().attention()).singleElement().asString().contains("check the sink");
    jobs.setSink(SinkState.UP);
    runUntil(() -> status().health() == Status.Health.HEALTHY);
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "BUFFERING"})
  void aRestartWithTheSinkStillDownNeverEmptiesTheToDoList(SinkState down) {
    deployUntilGood();
    jobs.setSink(down);
    runUntil(() -> !status().attention().isEmpty());
    control("restart");
    for (int i = 0; i < 120; i++) {
      assertThat(status().attention()).as(timeline()).isNotEmpty();
      run(STEP);
    }
    assertThat(launched()).hasSize(2);
    assertThat(events(EventType.ESCALATED))
        .noneMatch(event -> "misses-target".equals(event.details().get("concern")));

    jobs.setSink(SinkState.UP);
    runUntil(() -> status().health() == Status.Health.HEALTHY);
    assertNothingLost();
  }

  @Test
  void aJobThatExpiredInAnOutageLeavesNoBlameOnTheSink() {
    expireInAnOutage();
    runUntil(EventType.GAP);
    assertThat(status().attention()).noneMatch(toDo -> toDo.contains("sink"));
  }

  @Test
  void aResumedJobIsNotTakenForOneThatTheOperatorNeglects() {
    deployUntilGood();
    control("suspend");
    run(hours(1));
    control("resume");

    for (int i = 0; i < 30; i++) {
      sim.clock().advance(STEP);
      sim.cloud().advance();
      assertThat(view().liveStatus(now()).attention()).isEmpty();
      sim.deliver();
    }
  }

  @Test
  void doctorSeesThatTheTickHasStopped() {
    deployUntilGood();
    sim.services().scheduler().pause();
    run(minutes(20));
    assertThat(view().examine(now())).anyMatch(found -> found.field().equals("operator-silent"));
  }

  @Test
  void aWokenJobIsUnprovenUnderASpecThatNoLongerSleeps() {
    deploy("{workers: {min: 0}, freshness: {target: 1h}}");
    runUntil(() -> record().active().filter(job -> job.isCatchingUp()).isPresent());
    deploy("freshness: {target: 1h}");
    assertThat(status().health()).isEqualTo(Status.Health.UNPROVEN);
    runUntilGood();
  }

  @Test
  void aSuspensionEndsAConcernAboutDelivery() {
    deployUntilGood();
    jobs.setSink(SinkState.BLOCKING);
    runUntil(Concern.BOTTLENECK);
    control("suspend");
    runUntil(EventType.SUSPENDED);
    jobs.setSink(SinkState.UP);
    control("resume");
    assertThat(status().attention()).isEmpty();
  }

  @Test
  void statusAndDoctorNameASinkThatIsDownBeforeAnyoneIsPaged() {
    deployUntilGood();
    jobs.setSink(SinkState.BLOCKING);
    runUntil(() -> status().diagnosis().equals(Optional.of(Diagnosis.SINK_DOWN)));

    assertThat(status().attention()).isEmpty();
    assertThat(status().earlyAdvice()).get().asString().contains("check the sink");
    assertThat(view().examine(now()))
        .singleElement()
        .matches(found -> found.field().equals("sink-down"));
  }

  @Test
  void anOutageOfBigtableIsNotDiagnosedAsASinkThatIsDown() {
    deployUntilGood();
    bigtable.faults().setOutage(Faults.Outage.STREAMS);
    runUntil(() -> !status().attention().isEmpty());
    assertThat(status().diagnosis()).isNotEqualTo(Optional.of(Diagnosis.SINK_DOWN));
    assertThat(status().attention()).allMatch(toDo -> toDo.contains("UNAVAILABLE"));
  }

  @Test
  void littleRetentionShowsEvenWithinATargetThatIsLongerStill() {
    stream.enable(Duration.ofDays(1));
    deployUntilGood("freshness: {target: 2d}");
    jobs.setSink(SinkState.BLOCKING);
    run(minutes(5));
    Instant lastMoment = record().position().plus(Duration.ofDays(1)).minusSeconds(9);
    assertThat(Statuses.of(record(), lastMoment).concerns()).contains("retention-risk");
  }

  @Test
  void jobsThatEachFailSoonStillPageForTheTarget() {
    dataflow.faults().slowWorkers(1, 1);
    deployUntilGood("workers: {max: 1}");
    writesPerStep = 75;
    for (int i = 0; i < 2; i++) {
      run(minutes(18));
      dataflow.fail(DemoProject.LOCATION, jobId(), "Workflow failed");
    }
    assertThat(events(EventType.ESCALATED))
        .as(timeline())
        .anyMatch(event -> "misses-target".equals(event.details().get("concern")));
  }

  @Test
  void aStreamThatIsOffIsNotBlamedOnTheSink() {
    deployUntilGood();
    stream.disable();
    run(hours(1));
    stream.enable(Duration.ofDays(1));
    run(hours(1));
    assertThat(events(EventType.ESCALATED))
        .extracting(event -> event.details().get("concern"))
        .containsOnly("stream-unreadable");
  }

  @Test
  void aStoppedTickShowsThoughRequestsAreStillAnswered() {
    deployUntilGood();
    sim.services().scheduler().pause();
    run(minutes(20));
    control("unpin");
    assertThat(Statuses.of(record(), Optional.empty(), sim.store().lastTick(), now()).attention())
        .anyMatch(toDo -> toDo.contains("tick has not run for 20m"));
  }

  @Test
  void deliveredUpToStopsAtAnOpenGap() {
    deployUntilGood("recovery: {backfill: 'off'}");
    Event gap = skipAhead();
    run(hours(1));
    assertThat(status().deliveredUpTo()).isEqualTo(time(gap, "from"));
    control("backfill");
    runUntil(EventType.BACKFILLED);
    assertThat(status().deliveredUpTo()).isAfter(time(gap, "to"));
  }

  @Test
  void anUnchangedSpecKeepsItsGenerationAndAPlanGivesOneToDeployWith() {
    deployUntilGood();
    long generation = status().generation();
    deploy();
    Event plan =
        send(
            Json.write(
                Map.of("action", "deploy", "dryRun", true, "pipeline", spec("workers: {max: 3}"))));
    assertThat(plan.details().get("generation")).asString().isEqualTo("" + generation);
    assertThat(
            send(Json.write(
                    Map.of(
                        "action",
                        "deploy",
                        "ifGeneration",
                        plan.details().get("generation"),
                        "pipeline",
                        spec("workers: {max: 3}"))))
                .type())
        .isEqualTo(EventType.ACCEPTED);
  }

  @Test
  void aDeployToASuspendedPipelineSaysThatNothingRuns() {
    deployUntilGood();
    control("suspend");
    run(minutes(10));
    assertThat(deploy("workers: {max: 3}").reason()).contains("suspended");
  }

  @Test
  void aChangeOfSinkIsOneChange() {
    deployUntilGood();
    assertThat(deploy("sink: {type: bigquery, dataset: shop}").reason())
        .doesNotContain("sink.topic", "sink.dataset");
  }

  private void expireInAnOutage() {
    stream.enable(Duration.ofDays(1));
    deployUntilGood();
    bigtable.faults().setOutage(Faults.Outage.STREAMS);
    skip(hours(25));
    bigtable.faults().setOutage(Faults.Outage.NONE);
  }

  private void assertPagesWithin(Duration limit, Concern concern) {
    Instant since = now();
    assertThat(runUntil(concern).time()).isBefore(since.plus(limit));
    assertThat(status().health()).isEqualTo(Status.Health.NEEDS_ATTENTION);
  }
}
