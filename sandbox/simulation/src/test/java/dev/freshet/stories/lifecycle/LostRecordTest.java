package dev.freshet.stories.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.status.Gap;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.loop.Message;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.Jobs;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.status.Figure;
import dev.freshet.operator.status.Gauge;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Intercept;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The record is not the only truth: it can be lost, restored from a backup, or deleted on request.
 */
class LostRecordTest extends Scenario {
  private static final String UPGRADE = "job: {machineType: n2-standard-4}";
  private static final String FILTER =
      "source: {instance: shop, table: orders, ignoreFamilies: [later], futureFamilies: [later]}";

  /** Release 0.1.0 gave its jobs no such label. */
  private boolean hidesVersion;

  @Override
  protected Cloud between(Cloud cloud) {
    Jobs shown =
        Intercept.method(
            Jobs.class,
            cloud.jobs(),
            "get",
            (arguments, get) ->
                ((Optional<?>) get.call())
                    .map(job -> hidesVersion ? withoutVersion((Job) job) : job));
    return new Cloud(shown, cloud.streams(), cloud.metrics(), cloud.resources());
  }

  private static Job withoutVersion(Job job) {
    Map<String, String> labels = new HashMap<>(job.labels());
    labels.remove("freshet-version");
    return new Job(
        job.ref(),
        job.name(),
        job.state(),
        job.stateSince(),
        labels,
        job.options(),
        job.defaulted(),
        job.experiments(),
        job.bounds(),
        job.replacedBy(),
        job.sdkVersion());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeployTakesBackALaggingJobWhoseRecordIsGone(boolean withItsHistory) {
    deployUntilGood("workers: {max: 1}");
    String id = jobId();
    writesPerStep = 900;
    run(minutes(10));
    writesPerStep = 1;
    List<Event> history = sim.store().events(NAME);
    sim.store().deleteRow(NAME);
    if (withItsHistory) {
      sim.store().deleteHistory(NAME);
    }

    Event answer = deploy("workers: {max: 1}");
    runUntilGood();

    assertThat(answer.details()).containsEntry("path", "take-back");
    assertSameJobStillRuns(id);
    assertThat(withItsHistory || sim.store().events(NAME).containsAll(history)).isTrue();
    assertNothingLost();
  }

  @Test
  void aJobThatFailedWithNoRecordAndNoCopyIsReadAgainFromItsStart() {
    deployUntilGood();
    loseTheCopy();
    String id = jobId();
    sim.store().deleteRow(NAME);
    dataflow.fail(DemoProject.LOCATION, id, "Workflow failed");
    run(hours(1));

    deployUntilGood();

    assertThat(start(job())).isEqualTo(start(job(id)));
    assertNothingLost();
  }

  @Test
  void aJobThatRunsAnotherSpecIsTakenBackAndDrained() {
    deployUntilGood();
    String id = jobId();
    sim.store().deleteRow(NAME);

    deployUntilGood(UPGRADE);

    assertThat(job(id).state()).isEqualTo(JobState.DRAINED);
    assertThat(job().request().environment().other()).containsEntry("machineType", "n2-standard-4");
    assertNothingLost();
  }

  @ParameterizedTest
  @ValueSource(strings = {"resume", "backfill"})
  void aRecordFromBeforeAFilterLaunchesNothingAndPages(String request) {
    deployUntilGood();
    control("suspend");
    runUntil(EventType.SUSPENDED);
    Runnable restore = sim.store().backUp(NAME);
    deploy(FILTER);
    restore.run();

    control(request);
    run(minutes(10));

    assertThat(dataflow.jobs()).as("the old spec would leak").hasSize(1);
    assertThat(events(EventType.ESCALATED))
        .singleElement()
        .matches(event -> event.details().get("concern").equals("record-behind"));
    deploy(FILTER);
    run(minutes(1));
    assertThat(status().attention()).isEmpty();
    assertThat(dataflow.jobs())
        .hasSize(2)
        .last()
        .matches(job -> job.request().parameters().containsKey(SourceParameters.IGNORE_FAMILIES));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rollback", "restart"})
  void aRecordFromBeforeADeployStopsNoJobThatItCouldNotLaunchAgain(String request) {
    deployUntilGood();
    deployUntilGood(UPGRADE);
    Runnable restore = sim.store().backUp(NAME);
    control("freeze");
    deploy(UPGRADE, FILTER);
    restore.run();

    assertThat(control(request).reason()).contains("restored from before the last deploy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lost", "keepJob: true", "keepJob: false"})
  void aLaterPipelineOwesNothingFromBeforeThisOneBegan(String ending) {
    stream.enable(Duration.ofDays(1));
    dataflow.faults().failNextLaunches(100, "Failed to start the VM");
    deploy();
    Instant began = status().deliveredUpTo();
    run(minutes(5));
    control("suspend");
    run(minutes(5));
    control("restart", "from: '" + began.minus(hours(1)) + "'");
    skip(hours(25));
    if (ending.equals("lost")) {
      sim.store().deleteRow(NAME);
    } else {
      control("delete", ending);
      run(minutes(10));
    }
    deploy();
    control("resume");
    assertThat(events(EventType.GAP))
        .isNotEmpty()
        .allMatch(gap -> !time(gap, "from").isBefore(began));
  }

  @Test
  void whatARestoredRecordStillWaitsForIsAnnouncedAgain() {
    String asks = "recovery: {onGap: ask}";
    deployUntilGood(asks);
    control("suspend");
    skip(hours(25));
    control("resume");
    Runnable restore = sim.store().backUp(NAME);
    deploy(asks, FILTER);
    restore.run();
    run(minutes(5));
    int announced = sim.published().size();

    deploy(asks, FILTER);

    assertThat(sim.published().stream().skip(announced))
        .anyMatch(event -> "gap-needs-approval".equals(event.details().get("concern")));
  }

  @Test
  void aLostTombstoneGivesNoGapOverWhatWasDelivered() {
    stream.enable(Duration.ofDays(1));
    deployUntilGood();
    skip(hours(30));
    control("delete");
    run(minutes(10));
    sim.store().deleteRow(NAME);

    deployUntilGood();

    assertNothingLost();
  }

  @Test
  void aLostRecordPagesEvenIfItsCopyCannotBeRead() {
    deployUntilGood();
    loseTheCopy();
    sim.ports()
        .resources()
        .create("gs://demo-project-freshet/record-copies/freshet/orders.json", "{\"format\": 99}");
    sim.store().deleteRow(NAME);
    run(minutes(3));

    assertThat(sim.tick().failed()).contains(NAME);
  }

  @Test
  void aPipelineWhoseJobsNeverRanKeepsItsStartOnceItsRecordIsLost() {
    dataflow.faults().failNextLaunches(1, "Failed to start the VM");
    deploy();
    sim.tick();
    Instant start = status().deliveredUpTo();
    sim.store().deleteRow(NAME);
    run(minutes(20));

    deployUntilGood();

    assertThat(start(job())).isEqualTo(start);
    runUntil(() -> !events(EventType.BACKFILLED).isEmpty());
    assertThat(events(EventType.GAP)).isEmpty();
  }

  @Test
  void aSpecIsNotAnnouncedAsAcceptedUntilARestoreCannotHideIt() {
    deployUntilGood();
    failAll("replaceObject", CloudException.Status.UNAVAILABLE);
    Message request = message(deployRequest("freshness: {target: 20m}"));
    int published = sim.published().size();

    assertThatThrownBy(() -> sim.operator().onRequest(request)).isInstanceOf(CloudException.class);
    run(minutes(2));
    assertThat(sim.published()).hasSize(published);

    sim.wire().clear();
    assertThat(runUntil(EventType.ACCEPTED).details()).containsEntry("path", "none");
  }

  @ParameterizedTest
  @ValueSource(strings = {"resume", "suspend", "delete"})
  void aLostRecordPagesUnlessThePipelineWasDeleted(String last) {
    deployUntilGood();
    control(last);
    run(minutes(10));
    sim.store().deleteRow(NAME);
    sim.restartFunctions();

    assertThat(Figure.of(sim.tick(), now()).contains(new Figure(Gauge.PASS_FAILED, NAME, 1)))
        .isEqualTo(!last.equals("delete"));

    deploy();
    assertThat(sim.tick().failed()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"resume", "suspend"})
  void aJobThatIsOlderThanTheRetentionIsTakenBackWithNoGap(String last) {
    stream.enable(Duration.ofDays(1));
    deployUntilGood();
    skip(hours(26));
    control(last);
    run(minutes(10));
    sim.store().deleteRow(NAME);
    sim.store().deleteHistory(NAME);
    deploy();
    control("resume");
    runUntilGood();
    run(minutes(20));
    assertNothingLost();
  }

  @Test
  void aSleepingPipelineWhoseRecordIsLostPagesAndIsTakenBack() {
    String[] sleeps = {"workers: {min: 0}", "freshness: {target: 1h}"};
    deploy(sleeps);
    runUntil(() -> launched().size() == 3 && record().isAsleep());
    sim.store().deleteRow(NAME);
    run(hours(2));
    assertThat(sim.tick().failed()).containsExactly(NAME);

    assertThat(deploy(sleeps).details()).containsEntry("path", "take-back");
    writesPerStep = 0;
    runUntil(EventType.SLEEPING);

    assertNothingLost();
  }

  @Test
  void theJobOfADeploymentThatWasDestroyedIsNotTakenBack() {
    deployUntilGood();
    control("delete");
    runUntil(EventType.DELETED);
    run(minutes(5));
    sim.store().deleteRow(NAME);
    sim.store().deleteHistory(NAME);
    loseTheCopy();
    stream.disable();
    sim.clock().advance(hours(1));
    stream.enable(Duration.ofDays(1));
    run(minutes(5));

    deployUntilGood();

    assertThat(events(EventType.GAP)).isEmpty();
  }

  @Test
  void aBadSpecThatTakesAJobBackIsRolledBack() {
    deployUntilGood();
    run(minutes(2));
    sim.store().deleteRow(NAME);
    dataflow.faults().failNextLaunches(1, "Failed to start the VM");

    deploy(UPGRADE);
    runUntil(EventType.ROLLED_BACK);

    assertThat(job().request().environment().other()).doesNotContainKey("machineType");
    assertNothingLost();
  }

  @Test
  void aJobWithNoVersionLabelRunsOn() {

    deployUntilGood();
    run(minutes(2));
    String id = jobId();
    sim.store().deleteRow(NAME);
    hidesVersion = true;

    deployUntilGood();
    run(minutes(5));

    assertSameJobStillRuns(id);
  }

  @Test
  void aJobThatIsStillStartingIsWaitedFor() {
    dataflow.faults().holdLaunches(true);
    deploy();
    sim.store().deleteRow(NAME);

    assertThat(deploy().reason()).contains("QUEUED", "send this again");
    dataflow.faults().holdLaunches(false);
    run(minutes(10));
    deployUntilGood();

    assertThat(launched()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequestFromBeforeTheJobLiftsNoFilter(boolean withItsCopy) {
    Message old = message(deployRequest());
    run(minutes(1));
    deployUntilGood(FILTER);
    String id = jobId();
    sim.store().deleteRow(NAME);
    sim.store().deleteHistory(NAME);
    if (withItsCopy) {
      loseTheCopy();
    }

    sim.operator().onRequest(old);

    assertThat(sim.published().get(sim.published().size() - 1).reason())
        .contains(withItsCopy ? "would send what that job leaves out" : "after this request");
    assertThat(job(id).state()).isEqualTo(JobState.RUNNING);
    assertThat(launched()).hasSize(1);
  }

  @Test
  void aTakeBackChecksNewFilterNamesAndAsksForAScan() {
    deployUntilGood("recovery: {backfill: ask}");
    sim.store().deleteRow(NAME);

    assertThat(deploy("source: {instance: shop, table: orders, ignoreFamilies: [cg]}").reason())
        .contains("did you mean cf?");
    deploy("recovery: {backfill: ask}");

    assertThat(status().attention())
        .singleElement()
        .asString()
        .contains("the record was lost", "send backfill");
  }

  @Test
  void movingAnInheritedStartAheadIsAGap() {
    deployUntilGood();
    run(minutes(20));
    control("delete", "keepJob: true");
    run(minutes(5));
    deploy();

    deploy("source: {instance: shop, table: orders, startTime: '" + now() + "'}");

    assertThat(events(EventType.GAP))
        .singleElement()
        .matches(gap -> gap.details().get("cause").equals("skipped"));
  }

  @Test
  void anOpenGapOutlivesItsRecord() {
    deployUntilGood("recovery: {backfill: ask}");
    Event gap = skipAhead();
    runUntilGood();
    sim.store().deleteRow(NAME);

    deploy("recovery: {backfill: ask}");

    assertThat(status().gaps())
        .singleElement()
        .matches(open -> open.id().equals(gap.details().get("gapId")) && !open.backfilled());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRecordFromBeforeAnUpgradeChangesNothingAndPages(boolean savedWhileSuspended) {
    deployUntilGood();
    if (savedWhileSuspended) {
      control("suspend");
      runUntil(EventType.SUSPENDED);
    }
    Runnable restore = sim.store().backUp(NAME);
    control("resume");
    deployUntilGood(FILTER);
    String id = jobId();
    jobs.setSink(SinkState.BUFFERING);
    run(minutes(4));

    restore.run();
    control("resume");
    run(minutes(3));

    assertThat(events(EventType.ESCALATED))
        .singleElement()
        .matches(event -> event.details().get("concern").equals("record-behind"));
    assertThat(job(id).state()).isEqualTo(JobState.RUNNING);

    int launches = launched().size();
    dataflow.fail(DemoProject.LOCATION, id, "Workflow failed");
    jobs.setSink(SinkState.UP);
    run(minutes(10));
    assertThat(launched()).as("the old spec would leak").hasSize(launches);

    deployUntilGood(FILTER);
    assertThat(status().attention()).isEmpty();
    assertNothingLost();
  }

  @Test
  void deployingAgainAfterADeletionKeepsItsGapAndAddsTheUnreadTime() {
    deployUntilGood("recovery: {backfill: ask}");
    skipAhead();
    runUntilGood();
    control("delete");
    runUntil(EventType.DELETED);
    run(hours(1));

    deployUntilGood("recovery: {backfill: ask}");

    assertThat(status().gaps()).hasSize(2).noneMatch(Gap::backfilled);
    assertThat(events(EventType.GAP))
        .extracting(gap -> gap.details().get("cause"))
        .containsExactly("skipped", "deleted");
    assertLossesLieInAnnouncedGaps();
  }

  private void loseTheCopy() {
    sim.services().storage().delete("demo-project-freshet", "record-copies/freshet/orders.json");
  }

  @Test
  void aRestoreThatUndoesARollbackLaunchesNothing() {
    deployUntilGood(FILTER);
    deployUntilGood("recovery: {backfill: off}");
    control("suspend");
    runUntil(EventType.SUSPENDED);
    Runnable restore = sim.store().backUp(NAME);
    control("rollback");
    int jobsBefore = launched().size();

    restore.run();
    control("resume");
    run(minutes(15));

    assertThat(launched()).hasSize(jobsBefore);
    assertThat(status().attention()).isNotEmpty();
  }

  @Test
  void deletingARestoredSleeperDoesNotCatchUpWithoutALaterFilter() {
    String sleeps = "{workers: {min: 0}, freshness: {target: 1h}}";
    deploy(sleeps);
    runUntil(() -> record().isAsleep());
    control("freeze");
    Runnable restore = sim.store().backUp(NAME);
    deploy(sleeps, FILTER);
    restore.run();

    control("delete");
    runUntil(() -> record().phase() instanceof Phase.Deleted);

    assertThat(launched()).hasSize(1);
  }

  @Test
  void aWiderFilterOnTrialIsStillAnnouncedAfterTheRecordIsLost() {
    deployUntilGood(FILTER, "recovery: {backfill: off}");
    deploy("recovery: {backfill: off}");
    runUntil(EventType.VERIFYING);
    run(minutes(2));

    sim.store().deleteRow(NAME);
    deploy("recovery: {backfill: off}");

    runUntil(() -> !events(EventType.GAP).isEmpty());
    assertThat(events(EventType.GAP).get(0).details()).containsEntry("cause", "widened");
  }

  @ParameterizedTest
  @ValueSource(strings = {"suspend", "freeze"})
  void aDeployAfterALossStartsNothingThatAPersonHadHeld(String action) {
    deployUntilGood();
    control(action);
    if (action.equals("freeze")) {
      dataflow.fail(DemoProject.LOCATION, jobId(), "Workflow failed");
    }
    run(minutes(10));
    sim.store().deleteRow(NAME);

    assertThat(deploy().reason()).containsAnyOf("stays suspended", "is frozen");
    run(hours(1));
    assertThat(launched()).hasSize(1);

    control(action.equals("freeze") ? "unfreeze" : "resume");
    runUntilGood();
    assertNothingLost();
  }

  @Test
  void aPinOutlivesItsRecord() {
    deployUntilGood();
    control("pin", "min: 4, max: 6, for: 2h");
    run(minutes(5));
    sim.store().deleteRow(NAME);
    deploy();
    run(minutes(30));
    assertThat(boundsInForce()).isEqualTo(new Bounds(4, 6));
  }

  @Test
  void aSuspensionThatALaterJobHasOvertakenIsNotTakenOver() {
    deployUntilGood();
    control("suspend");
    run(minutes(10));
    sim.services().scheduler().pause();
    control("resume");
    run(minutes(10));
    sim.store().deleteRow(NAME);
    deploy();
    assertThat(record().desired().isSuspended()).isFalse();
  }

  @Test
  void aJobWhoseRollbackWasWaitingIsNotTakenForTheEarlierVersion() {
    deployUntilGood();
    deployUntilGood(UPGRADE);
    control("freeze");
    control("rollback");
    run(minutes(2));
    sim.store().deleteRow(NAME);

    deploy();
    control("unfreeze");
    runUntilGood();
    assertThat(job().request().environment().other()).doesNotContainKey("machineType");
    assertNothingLost();
  }
}
