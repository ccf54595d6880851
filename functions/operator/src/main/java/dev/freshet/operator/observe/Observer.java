package dev.freshet.operator.observe;

import dev.freshet.api.spec.Deployment;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.decision.BatchReadings;
import dev.freshet.operator.decision.FleetShare;
import dev.freshet.operator.decision.JobReadings;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.decision.Sighting;
import dev.freshet.operator.decision.StartPoint;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.launch.Launches;
import dev.freshet.operator.policy.lifecycle.Starting;
import dev.freshet.operator.policy.recovery.Flaws;
import dev.freshet.operator.policy.recovery.Stalls;
import dev.freshet.operator.policy.rollout.Rollback;
import dev.freshet.operator.ports.ChangeStreams;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.Resources;
import dev.freshet.operator.state.Attempt;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Replacement;
import dev.freshet.operator.state.Verification;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Takes the readings for one pass over one pipeline: only those that its phase calls for. */
public final class Observer {
  private final Deployment deployment;
  private final Cloud cloud;
  private final InstantSource clock;
  private final PipelineRecord record;
  private final Readings readings = new Readings();
  private final JobFinder finder;

  public Observer(Deployment deployment, Cloud cloud, InstantSource clock, PipelineRecord record) {
    this.cloud = cloud;
    this.clock = clock;
    this.record = record;
    this.finder = new JobFinder(cloud.jobs(), new Labels(deployment), record);
    this.deployment = deployment;
  }

  public Observation observe(FleetShare share) {
    Phase phase = record.phase();
    Reading<Optional<Duration>> retention =
        phase instanceof Phase.Deleted
                || !share.mayReadTable()
                || (share.frugal() && canSpareTheTable())
            ? Reading.unknown()
            : readings.take(
                () ->
                    cloud
                        .streams()
                        .table(record.spec().source().tableName())
                        .flatMap(ChangeStreams.Table::retention));
    JobReadings job =
        phase instanceof Phase.Active active
            ? new JobObserver(cloud, finder, readings, record, active, clock)
                .observe(retention, share.frugal())
            : JobReadings.NONE;
    Reading<List<Job>> namesakes = readings.take(finder::namesakes);
    Reading<Optional<Sighting>> launched = launched(job);
    boolean hasNoJob =
        phase instanceof Phase.Waiting
            || Reading.seen(job.sighting()).filter(seen -> seen.state().hasEnded()).isPresent();
    Reading<Optional<Job>> laterJob =
        hasNoJob && !record.isBehind() ? readings.take(finder::laterJob) : Reading.unknown();
    Reading<StartPoint> start =
        phase instanceof Phase.Waiting waiting
            ? start(waiting, namesakes, retention)
            : Reading.unknown();
    BatchReadings batch =
        batchJobs(job.window().isKnown() || (record.active().isEmpty() && isFifthMinute()));
    return new Observation(
        clock.instant(),
        namesakes,
        laterJob,
        retention,
        launched,
        job,
        start,
        batch,
        readings.failures());
  }

  private BatchReadings batchJobs(boolean lettersDue) {
    Optional<Gaps.Scan> scan = record.gaps().scan();
    Reading<Optional<Sighting>> job =
        scan.filter(running -> !running.isDone())
            .map(running -> readings.take(() -> finder.find(running.jobName(), running.attempt())))
            .orElse(Reading.unknown());
    boolean endsNow = Reading.seen(job).filter(seen -> seen.state() == JobState.DONE).isPresent();
    Optional<Verification.Run> run = record.verification().flatMap(Verification::run);
    Reading<Optional<Sighting>> comparing =
        run.map(running -> readings.take(() -> finder.find(running.jobName(), running.attempt())))
            .orElse(Reading.unknown());
    return new BatchReadings(
        job,
        scan.filter(last -> endsNow || last.isDone())
            .map(done -> readings.take(() -> deadLettersSince(done)))
            .orElse(Reading.unknown()),
        record.observed().has(Obstacle.ReplayMayLeak.class)
            ? readings.take(
                () -> finder.replays(new Launches(deployment).replayName(record.name())))
            : Reading.unknown(),
        comparing,
        Reading.seen(comparing).filter(seen -> seen.state() == JobState.DONE).isPresent()
            ? readings.take(
                () ->
                    run.flatMap(new Launches(deployment)::reportOf)
                        .flatMap(cloud.resources()::object))
            : Reading.unknown(),
        (lettersDue || record.observed().has(Obstacle.DeadLetters.class))
                && !(record.phase() instanceof Phase.Deleted)
            ? readings.take(this::letters)
            : Reading.unknown());
  }

  private List<Instant> letters() {
    return deployment.deadLettersOf(record.spec()).stream()
        .flatMap(
            folder ->
                cloud
                    .resources()
                    .list(folder + Launches.LETTERS, Obstacle.DeadLetters.MOST_COUNTED)
                    .stream())
        .filter(file -> file.path().endsWith(".jsonl"))
        .map(Resources.Listed::written)
        .toList();
  }

  /** Spread over the fleet. */
  private boolean isFifthMinute() {
    return Math.floorMod(clock.instant().getEpochSecond() / 60 + record.name().hashCode(), 5) == 0;
  }

  private long deadLettersSince(Gaps.Scan scan) {
    return deployment.deadLettersOf(scan.version().spec()).stream()
        .flatMap(folder -> cloud.resources().list(folder + Launches.BATCH_LETTERS).stream())
        .filter(
            file ->
                file.path().endsWith(".jsonl")
                    && !file.written().isBefore(scan.attempt().savedAt()))
        .count();
  }

  /**
   * Bigtable's quota of admin calls cannot be raised, and a large fleet would pass it. A healthy
   * job's table is read once in each health window, and a suspended or sleeping pipeline's every
   * fifth minute.
   */
  private boolean canSpareTheTable() {
    Instant now = clock.instant();
    if (record.phase() instanceof Phase.Active job) {
      boolean checkDue = Flaws.isCheckDue(job, record.stream().applied().spec().recovery(), now);
      return !checkDue
          && job.stop().isEmpty()
          && !Stalls.isSuspect(job, record.spec().recovery(), now);
    }
    boolean rests =
        !record.wantsJob(now)
            || (record.isAsleep() && now.isBefore(((Phase.Waiting) record.phase()).notBefore()));
    return rests && !isFifthMinute();
  }

  private Reading<Optional<Sighting>> launched(JobReadings job) {
    Optional<String> successor =
        Reading.seen(job.sighting())
            .filter(old -> old.state() == JobState.UPDATED)
            .flatMap(old -> old.job().replacedBy());
    if (successor.isPresent()) {
      return readings.take(() -> finder.sight(successor.get()));
    }
    Optional<Attempt> pending =
        record.phase() instanceof Phase.Launching launch
            ? Optional.of(launch.attempt())
            : record.active().flatMap(Phase.Active::replacement).map(Replacement::attempt);
    return readings.take(
        () -> pending.flatMap(attempt -> finder.find(record.stream().jobName(), attempt)));
  }

  private Reading<StartPoint> start(
      Phase.Waiting waiting, Reading<List<Job>> namesakes, Reading<Optional<Duration>> retention) {
    Instant now = clock.instant();
    if (!retention.isKnown()
        || record.desired().pendingRestart().isPresent()
        || Rollback.isDue(record)
        || Starting.reasonToWait(record, waiting, namesakes, now).isPresent()) {
      return Reading.unknown();
    }
    Optional<Duration> period = Reading.seen(retention);
    if (period.isEmpty()) {
      return Reading.of(new StartPoint.Unreadable("the change stream is off"));
    }
    Probe probe = new Probe(cloud.streams(), record.spec().source(), period, clock);
    return readings.take(
        () ->
            new StartFinder(probe, record.stream(), record.spec().recovery())
                .find(waiting.isResumable()));
  }
}
