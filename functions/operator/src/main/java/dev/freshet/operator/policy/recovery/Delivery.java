package dev.freshet.operator.policy.recovery;

import dev.freshet.api.spec.Recovery;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.spec.TemplateParameters;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.JobError;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.decision.JobReadings;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.Confirmation;
import dev.freshet.operator.state.Confirmation.Candidate;
import dev.freshet.operator.state.Observed;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Works out which checkpoint is known to be delivered. The connector's checkpoint runs ahead of the
 * sink, and a cancel drops what lies between, so a checkpoint counts only once the job has held no
 * record for too long after it.
 *
 * <p>Workers' errors alone prove nothing, since Dataflow tries a failed record until it gets
 * through. They are blamed only in a window in which delivery suffered too.
 */
public final class Delivery {
  /** Metrics show within seven minutes. A window with none after this long never will have. */
  private static final Duration METRIC_PATIENCE = Duration.ofMinutes(15);

  /**
   * @param delivered the checkpoint that the last window confirmed
   */
  public record Judgement(Confirmation next, Optional<Instant> delivered) {
    Judgement(Confirmation next) {
      this(next, Optional.empty());
    }
  }

  /** What the metrics show of the records that were read before the window. */
  private enum Records {
    PASSED,
    HELD,
    UNKNOWN
  }

  private Delivery() {}

  /**
   * How far before a confirmed checkpoint delivery is certain. Google's Cloud Storage template
   * writes a window of commit time only once the watermark has passed its end, which no hold time
   * can bound. An adopted job may be of that template, whatever its spec would launch.
   */
  public static Duration openWindow(Spec spec, Cause cause) {
    return spec.sink().isEmpty() || cause == Cause.ADOPTION
        ? TemplateParameters.of(spec, spec.source().project()).gathersFor()
        : Duration.ZERO;
  }

  /** The start of the window to judge, once it is long enough. */
  public static Optional<Instant> windowDue(Phase.Active job, Recovery rule, Instant now) {
    return job.evidence()
        .confirmation()
        .candidate()
        .map(Candidate::seenAt)
        .filter(start -> Times.passed(rule.holdTime(), start, now));
  }

  /**
   * Google does not say whether the connector's endless read counts as a record being processed. If
   * it does, the system lag is just the job's age, and the data watermark has to serve.
   */
  public static boolean lagIsJobsAge(Phase.Active job, Recovery rule, List<Sample> lags) {
    Instant flowing = job.progress().flowingSince().orElse(Instant.EPOCH);
    return lags.stream()
        .limit(1)
        .anyMatch(lag -> isLong(lag, rule) && !lag.time().minus(lag.asDuration()).isAfter(flowing));
  }

  /**
   * Whether a window that is due has to close with nothing confirmed, so that its errors matter.
   */
  public static boolean isInDoubt(
      Phase.Active job, Recovery rule, Reading<JobReadings.Window> window, Instant now) {
    Candidate candidate = job.evidence().confirmation().candidate().orElseThrow();
    Records records = records(job, rule, window);
    boolean outOfPatience =
        Times.passed(rule.holdTime().plus(METRIC_PATIENCE), candidate.seenAt(), now);
    return records == Records.HELD
        || job.evidence().continuity().flaw().isPresent()
        || (outOfPatience && !(records == Records.PASSED && isAdvancing(job, rule, now)));
  }

  /**
   * Whether the last window's records were held although the checkpoint kept up, as when a sink is
   * down behind a buffer or a shuffle. Freshness does not show that.
   */
  public static boolean isHeldPastCheckpoint(Phase.Active job, Recovery rule) {
    Confirmation last = job.evidence().confirmation();
    return last.doubt().filter(Confirmation.Doubt::measured).isPresent()
        && job.progress().isFlowing()
        && job.evidence().continuity().flaw().isEmpty()
        && last.candidate()
            .filter(seen -> !Times.passed(rule.holdTime(), seen.position(), seen.seenAt()))
            .isPresent();
  }

  /**
   * Readers stand just as still when Bigtable does not answer them or refuses their position, so
   * that alone does not blame the sink.
   */
  public static boolean blamesSink(PipelineRecord record, Phase.Active job, Instant now) {
    Observed seen = record.observed();
    return !job.evidence().confirmation().sinkErrors().isEmpty()
        || isHeldPastCheckpoint(job, record.stream().applied().spec().recovery())
        || (seen.scaling().condition() == Diagnosis.SINK_DOWN
            && !seen.has(Obstacle.UnreadableStream.class)
            && !RetentionRisk.hasExpired(record, now)
            && !seen.has(Obstacle.FailedReading.class));
  }

  /** The job has this pass's checkpoint and continuity. */
  public static Judgement judge(Phase.Active job, Recovery rule, Observation seen) {
    Confirmation last = job.evidence().confirmation();
    if (!seen.job().checkpoint().isKnown()) {
      return new Judgement(last);
    }
    Candidate next = new Candidate(job.position(), seen.now());
    // Time spent starting says nothing about the sink, so the first flow opens a new window.
    Instant flowing = job.progress().flowingSince().orElse(Instant.EPOCH);
    if (last.candidate().isEmpty() || last.candidate().get().seenAt().isBefore(flowing)) {
      return new Judgement(last.watching(next));
    }
    Records records = records(job, rule, seen.job().window());
    if (isInDoubt(job, rule, seen.job().window(), seen.now())) {
      return new Judgement(doubted(job, next, records, seen));
    }
    return records == Records.PASSED
            && isAdvancing(job, rule, seen.now())
            && !Flaws.isUnchecked(job.evidence())
        ? new Judgement(
            Confirmation.confirmed(next), Optional.of(last.candidate().get().position()))
        : new Judgement(last);
  }

  private static Confirmation doubted(
      Phase.Active job, Candidate next, Records records, Observation seen) {
    Confirmation last = job.evidence().confirmation();
    Optional<List<JobError>> errors =
        seen.job()
            .errors()
            .ifKnown()
            .map(all -> all.stream().filter(JobError::isFromWorker).toList());

    Confirmation doubted =
        last.doubted(
            next,
            new Confirmation.Doubt(
                errors.flatMap(all -> all.stream().findFirst()).map(JobError::headline),
                records != Records.UNKNOWN));
    return errors
        .map(
            all ->
                doubted.blaming(
                    all.stream()
                        .filter(error -> records == Records.HELD && !error.isFromConnector())
                        .findFirst()
                        .map(JobError::headline)))
        .orElse(doubted);
  }

  /**
   * A sink that broke during the window holds nothing for long yet, but it has stopped the
   * checkpoint.
   */
  private static boolean isAdvancing(Phase.Active job, Recovery rule, Instant now) {
    return job.progress()
            .movedAt()
            .filter(moved -> !Times.passed(rule.stuckAfter(), moved, now))
            .isPresent()
        && job.position()
            .isAfter(job.evidence().confirmation().candidate().orElseThrow().position());
  }

  private static Records records(
      Phase.Active job, Recovery rule, Reading<JobReadings.Window> reading) {
    Candidate candidate = job.evidence().confirmation().candidate().orElseThrow();
    JobReadings.Window window =
        reading.ifKnown().orElse(new JobReadings.Window(List.of(), List.of()));
    Predicate<Sample> lateEnough =
        sample -> Times.passed(rule.holdTime(), candidate.seenAt(), sample.time());
    if (lagIsJobsAge(job, rule, window.systemLag())) {
      // The age is in whole seconds.
      return window.watermarkAge().stream()
          .limit(1)
          .filter(lateEnough)
          .findFirst()
          .map(
              age ->
                  age.time().minus(age.asDuration()).isAfter(candidate.position().plusSeconds(1))
                      ? Records.PASSED
                      : Records.HELD)
          .orElse(Records.UNKNOWN);
    }
    if (window.systemLag().stream().anyMatch(lag -> isLong(lag, rule))) {
      return Records.HELD;
    }
    return window.systemLag().stream().anyMatch(lateEnough) ? Records.PASSED : Records.UNKNOWN;
  }

  private static boolean isLong(Sample lag, Recovery rule) {
    return !Times.longer(rule.holdTime(), lag.asDuration());
  }
}
