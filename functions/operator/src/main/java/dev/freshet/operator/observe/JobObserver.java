package dev.freshet.operator.observe;

import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.Recovery;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.decision.Answer;
import dev.freshet.operator.decision.JobReadings;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.decision.Sighting;
import dev.freshet.operator.decision.StreamCheck;
import dev.freshet.operator.policy.recovery.Delivery;
import dev.freshet.operator.policy.recovery.Flaws;
import dev.freshet.operator.policy.recovery.Stalls;
import dev.freshet.operator.ports.ChangeStreams;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.Metrics;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Takes the readings of a pipeline's present job. A quiet job costs few calls. */
final class JobObserver {
  /** Samples are a minute apart and show up to seven minutes late. */
  private static final Duration LATEST_SAMPLE = Duration.ofMinutes(10);

  private final Cloud cloud;
  private final JobFinder finder;
  private final Readings readings;
  private final PipelineRecord record;
  private final Phase.Active job;
  private final JobRef ref;
  private final InstantSource clock;
  private final Instant now;

  JobObserver(
      Cloud cloud,
      JobFinder finder,
      Readings readings,
      PipelineRecord record,
      Phase.Active job,
      InstantSource clock) {
    this.cloud = cloud;
    this.finder = finder;
    this.readings = readings;
    this.record = record;
    this.job = job;
    this.ref = record.ref(job);
    this.clock = clock;
    this.now = clock.instant();
  }

  JobReadings observe(Reading<Optional<Duration>> retention, boolean frugal) {
    boolean seemsOff = retention.ifKnown().filter(Optional::isEmpty).isPresent();
    // The job first: a checkpoint read after the job has ended is its last.
    Reading<Optional<Sighting>> sighting = readings.take(() -> finder.sight(job.jobId()));
    Reading<Optional<Checkpoint>> checkpoint =
        readings.take(
            () -> cloud.streams().checkpoint(record.stream().source(), job.origin().streamName()));
    Optional<Job> running =
        Reading.seen(sighting)
            .map(Sighting::job)
            .filter(seen -> seen.state() == JobState.RUNNING && job.stop().isEmpty());
    if (running.isEmpty()) {
      boolean drained =
          Reading.seen(sighting).filter(seen -> seen.state() == JobState.DRAINED).isPresent();
      return JobReadings.of(
          sighting, checkpoint, drained || seemsOff ? checkStream(retention) : Reading.unknown());
    }
    Recovery rule = record.stream().applied().spec().recovery();
    Optional<Instant> opened = Delivery.windowDue(job, rule, now);
    Reading<JobReadings.Window> window =
        opened.map(since -> readings.take(() -> window(since, rule))).orElse(Reading.unknown());
    Phase.Active updated = Reading.seen(checkpoint).map(cell -> job.at(cell, now)).orElse(job);
    boolean suspect =
        checkpoint.isKnown() && Stalls.isSuspect(updated, record.spec().recovery(), now);
    return new JobReadings(
        sighting,
        checkpoint,
        seemsOff
                || Flaws.isCheckDue(job, rule, now)
                || (!frugal && Flaws.isOvertakingCheck(updated))
            ? checkStream(retention)
            : Reading.unknown(),
        new LoadObserver(
                cloud.metrics(),
                () ->
                    cloud.streams().partitions(record.stream().source(), job.origin().streamName()),
                () ->
                    cloud
                        .streams()
                        .appProfile(
                            record.spec().source().tableName(), record.spec().source().appProfile())
                        .flatMap(ChangeStreams.AppProfile::cluster),
                readings)
            .observe(record.spec(), ref, Reading.seen(checkpoint), now),
        window,
        opened
            .filter(unused -> Delivery.isInDoubt(updated, rule, window, now))
            .map(since -> readings.take(() -> cloud.jobs().errors(ref, since)))
            .orElse(Reading.unknown()),
        running
            .get()
            .bounds()
            .map(bounds -> new JobReadings.SeenBounds(bounds, now))
            .or(this::boundsFromMetrics),
        suspect
            ? readings.take(() -> symptoms(updated.position(), Reading.seen(retention)))
            : Reading.unknown());
  }

  private JobReadings.Window window(Instant since, Recovery rule) {
    List<Sample> lags = cloud.metrics().read(Metrics.Metric.SYSTEM_LAG, ref, since, now);
    return new JobReadings.Window(
        lags,
        Delivery.lagIsJobsAge(job, rule, lags)
            ? cloud.metrics().read(Metrics.Metric.WATERMARK_AGE, ref, since, now)
            : List.of());
  }

  private Reading<StreamCheck> checkStream(Reading<Optional<Duration>> retention) {
    return retention
        .ifKnown()
        .map(period -> readings.take(() -> probe(period).checkContinuity(job, period.isEmpty())))
        .orElse(Reading.unknown());
  }

  private Probe probe(Optional<Duration> retention) {
    return new Probe(cloud.streams(), record.spec().source(), retention, clock);
  }

  private JobReadings.Symptoms symptoms(Instant position, Optional<Duration> retention) {
    Answer answer = probe(retention).ask(position);
    // Errors are only one kind of evidence, so the others count without them.
    Instant lately = now.minus(record.spec().recovery().stuckAfter().multipliedBy(3));
    return new JobReadings.Symptoms(
        cloud.streams().partitions(record.stream().source(), job.origin().streamName()),
        answer,
        readings.take(() -> cloud.jobs().errors(ref, lately)).ifKnown().orElse(List.of()));
  }

  private Optional<JobReadings.SeenBounds> boundsFromMetrics() {
    if (!job.sizing().acknowledged()) {
      return Optional.empty();
    }
    // Samples from either side of an update would make up bounds that nobody sent.
    return latest(Metrics.Metric.MIN_WORKERS)
        .flatMap(
            min ->
                latest(Metrics.Metric.MAX_WORKERS)
                    .filter(max -> max.time().equals(min.time()))
                    .map(
                        max ->
                            new JobReadings.SeenBounds(
                                new Bounds((int) min.value(), (int) max.value()), min.time())));
  }

  private Optional<Sample> latest(Metrics.Metric metric) {
    return readings
        .take(() -> cloud.metrics().read(metric, ref, now.minus(LATEST_SAMPLE), now))
        .ifKnown()
        .flatMap(all -> all.stream().findFirst());
  }
}
