package dev.freshet.stories.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.text.Json;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.policy.lifecycle.Removal;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.sandbox.dataflow.LaunchRequest;
import dev.freshet.sandbox.dataflow.Quirk;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Deleting a pipeline while keeping its job, and adopting that job again. */
class KeptJobTest extends Scenario {
  private String first;

  @BeforeEach
  void runForAWhile() {
    first = deployAndRun(minutes(30));
  }

  @Test
  void aSecondDeletionStillLeavesTheJobThatTheFirstKept() {
    keepJob();
    deploy();
    keepJob();
    run(minutes(10));

    assertThat(job(first).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void adoptingAKeptJobAnnouncesAnInterruptionThatItHasReadPast() {
    bigtable.settings().setTokensSurviveDisabling(true);
    keepJob();
    stream.disable();
    run(minutes(5));
    stream.enable(Duration.ofDays(1));
    run(hours(2));

    send(Json.write(Map.of("action", "adopt", "jobId", first, "pipeline", spec())));

    assertSameJobStillRuns(first);
    assertLossesLieInAnnouncedGaps();
  }

  @Test
  void adoptingAKeptJobThatBeganWhenTheStreamCameBackAnnouncesNoSecondGap() {
    stream.disable();
    run(minutes(5));
    stream.enable(Duration.ofDays(1));
    runUntil(EventType.RESTARTED);
    run(minutes(2));
    String restarted = jobId();
    keepJob();
    run(minutes(17));

    send(Json.write(Map.of("action", "adopt", "jobId", restarted, "pipeline", spec())));

    assertSameJobStillRuns(restarted);
    assertThat(events(EventType.GAP)).hasSize(1);
  }

  @Test
  void aReplacementUnderWayIsKeptInPlaceOfTheJobThatItReplaces() {
    deploy("{upgrade: replace, job: {machineType: n2-standard-4}}");
    runUntil(() -> launched().size() == 3);
    keepJob();
    run(minutes(30));

    assertThat(events(EventType.DELETED)).hasSize(1);
    assertThat(launched())
        .extracting(JobFacts::state)
        .containsExactly(JobState.UPDATED, JobState.DONE, JobState.RUNNING);
    assertThat(launched().get(2).updates()).isEmpty();
  }

  @Test
  void theAdviceAboutAJobInTheWayFollowsItsReplacement() {
    keepJob();
    deploy();
    failAll("listJobs", CloudException.Status.UNAVAILABLE);
    dataflow.launch(DemoProject.LOCATION, job(first).request().replacing(Map.of()));
    run(minutes(20));
    sim.wire().clear();
    run(minutes(2));

    assertThat(status().attention()).singleElement().asString().contains(launched().get(1).id());
  }

  @Test
  void anAdoptionSaysThatASuspensionStillStands() {
    keepJob();
    control("suspend");

    assertThat(adopt(first).reason())
        .contains("stays suspended until it is resumed, so its job is drained");
  }

  @Test
  void anAdoptedJobThatWasResumedIsWatchedForDoubledRecords() {
    control("restart");
    runUntil(EventType.HEALTHY);
    String resumed = jobId();
    keepJob();
    run(minutes(30));
    sim.cloud().jobs().job(resumed).initializeAgain();
    adopt(resumed);

    assertThat(runUntil(EventType.STOPPING).reason()).contains("doubles every record");
  }

  @Test
  void anInterruptionAfterTheAdoptedCheckpointIsAnnouncedAsAGap() {
    bigtable.settings().setTokensSurviveDisabling(true);
    keepJob();
    stream.disable();
    run(minutes(20));
    stream.enable(Duration.ofDays(1));
    bigtable.faults().setReplicationStalled(true);
    run(minutes(3));
    adopt(first);
    bigtable.faults().setReplicationStalled(false);

    runUntil(EventType.GAP);
  }

  @Test
  void aDrainThatLandsAfterTheAdoptionIsNotTakenForAPersons() {
    Supplier<Object> drain = delay("drain", () -> control("restart"));
    keepJob();
    adopt(first);
    var unused = drain.get();
    runUntil(EventType.RESTARTED);

    assertThat(events(EventType.SUSPENDED)).isEmpty();
  }

  @Test
  void boundsThatLandAfterTheAdoptionAreNotTakenForAPersons() {
    Supplier<Object> update = delay("setBounds", () -> control("pin", "min: 30, max: 40"));
    keepJob();
    adopt(first);
    run(minutes(5));
    var unused = update.get();
    run(minutes(30));

    assertThat(events(EventType.PINNED)).isEmpty();
    assertThat(boundsInForce().max()).isLessThanOrEqualTo(20);
  }

  @Test
  void aStrayThatIsBeingCancelledCannotBeAdopted() {
    String stray = landLaunchAfterDeletion();
    assertThat(adopt(stray).reason()).contains("is being cancelled");
  }

  @Test
  void aStrayIsCancelledEvenIfNoPassCouldLookForHoursAfterTheDeletion() {
    String stray = landLaunchAfterDeletion();
    run(hours(3));
    sim.wire().clear();
    run(minutes(10));

    assertThat(job(stray).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aKeptJobOutlastsTheAdoptionAndReleaseOfAnother() {
    keepJob();
    launchByHand("legacy");
    runWithTwoJobs();
    assertThat(adopt(dataflow.jobs().get(1).id()).type()).isEqualTo(EventType.ACCEPTED);
    keepJob();
    deploy();
    runWithTwoJobs();

    assertThat(dataflow.jobs())
        .extracting(JobFacts::state)
        .containsExactly(JobState.RUNNING, JobState.RUNNING);
  }

  @Test
  void theDeletionNamesTheKeptJobAndSaysIfItIsAlreadyStopping() {
    control("suspend");
    keepJob();

    Event deleted = events(EventType.DELETED).get(0);
    assertThat(deleted.details()).containsEntry("jobId", first);
    assertThat(deleted.reason()).contains(first, "asked to stop");
  }

  @Test
  void aLaunchThatHoldsUpADeletionIsEndedAsAdvised() {
    dataflow.faults().holdLaunches(true);
    control("restart");
    runUntil(() -> launched().size() == 2);
    keepJob();
    run(hours(1));
    assertThat(events(EventType.ESCALATED))
        .anyMatch(event -> event.reason().endsWith("or cancel it."));

    dataflow.cancel(DemoProject.LOCATION, launched().get(1).id(), false);
    run(minutes(15));

    assertThat(events(EventType.DELETED)).hasSize(1);
  }

  @Test
  void aLaunchThatLandsAsTicksReturnLongAfterADeletionIsCancelled() {
    dataflow.faults().setQuirks(Set.of(Quirk.LIST_LAGS));
    Supplier<Object> launch =
        delay("launch", () -> dataflow.fail(DemoProject.LOCATION, first, "Workflow failed"));
    control("delete");
    runUntil(EventType.DELETED);
    run(minutes(2));
    passWithoutOperator(hours(3));
    var unused = launch.get();
    sim.tick();
    run(minutes(30));

    assertThat(launched()).hasSize(2).allMatch(job -> job.state().isTerminal());
    assertThat(Removal.isAtRest(record())).isTrue();
  }

  @Test
  void aPersonsJobThatRunsBesideThePipelinesOwnPages() {
    dataflow.faults().setQuirks(Set.of(Quirk.QUEUED_JOBS_HOLD_NO_NAME));
    Supplier<Object> launch =
        delay("launch", () -> dataflow.fail(DemoProject.LOCATION, first, "Workflow failed"));
    String theirs = launchByHand(NAME);
    var unused = launch.get();
    runWithTwoJobs();

    assertThat(status().concerns()).containsExactly("name-taken");
    assertThat(status().attention().get(0)).contains(theirs, "beside");
    assertThat(job(theirs).state()).isEqualTo(JobState.RUNNING);
    dataflow.cancel(DemoProject.LOCATION, theirs, false);
    runWithTwoJobs();
    assertThat(status().attention()).isEmpty();
  }

  private String launchByHand(String jobName) {
    LaunchRequest own = job(first).request();
    Map<String, String> parameters = new HashMap<>(own.parameters());
    parameters.put("bigtableChangeStreamName", "legacy");

    return dataflow
        .launch(
            DemoProject.LOCATION,
            new LaunchRequest(
                jobName, own.template(), parameters, own.environment().withoutLabels()))
        .orElseThrow()
        .getId();
  }

  /** Leaves the stray running, and Freshet unable to list jobs. */
  private String landLaunchAfterDeletion() {
    Supplier<Object> launch =
        delay("launch", () -> dataflow.fail(DemoProject.LOCATION, first, "Workflow failed"));
    control("delete");
    runUntil(EventType.DELETED);
    run(minutes(2));
    failAll("listJobs", CloudException.Status.UNAVAILABLE);
    var unused = launch.get();
    run(minutes(10));
    return launched().get(1).id();
  }

  /** The usual steps refuse a second reader, which here is a person's own. */
  private void runWithTwoJobs() {
    for (int step = 0; step < 40; step++) {
      sim.step(STEP);
    }
  }

  private void keepJob() {
    assertThat(control("delete", "keepJob: true").type()).isEqualTo(EventType.ACCEPTED);
  }

  private Event adopt(String jobId) {
    return send(Json.write(Map.of("action", "adopt", "jobId", jobId, "pipeline", spec())));
  }
}
