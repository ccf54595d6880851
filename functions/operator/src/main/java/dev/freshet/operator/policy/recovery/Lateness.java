package dev.freshet.operator.policy.recovery;

import dev.freshet.api.time.Times;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.state.Forecast;
import dev.freshet.operator.state.Obstacle.MissedTarget;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * Notes a job that misses its own target, whatever the cause, and whether it is catching up in good
 * time.
 */
public final class Lateness {
  private static final Duration LONGEST_WINDOW = Duration.ofMinutes(5);

  /** In windows: time for workers to be added, and then to meet the target. */
  private static final int PATIENCE = 3;

  private static final int GOOD_TIME = 12;

  private Lateness() {}

  public static PipelineRecord note(PipelineRecord record, Observation seen) {
    Instant now = seen.now();
    Optional<Phase.Active> job =
        record
            .active()
            .filter(
                active ->
                    active.progress().isFlowing()
                        && active.stop().isEmpty()
                        // A flawed job is about to be replaced, and its successor gets time to
                        // catch up.
                        && active.evidence().continuity().flaw().isEmpty()
                        && record.isStale(now));
    if (job.isPresent() && !seen.job().checkpoint().isKnown()) {
      return record;
    }
    // The time runs on between jobs, or jobs that each fail soon would never be late for long
    // enough.
    Optional<MissedTarget> between =
        record
            .observed()
            .find(MissedTarget.class)
            .filter(unused -> record.isStale(now) && record.desired().wantsJob())
            .map(last -> new MissedTarget(last.jobId(), last.since(), last.mark(), false));
    return record.with(
        MissedTarget.class, job.map(active -> next(record, active, now)).or(() -> between));
  }

  public static boolean needsPerson(PipelineRecord record, Instant now) {
    return record.isStale(now)
        && record
            .observed()
            .find(MissedTarget.class)
            .filter(
                missed ->
                    missed.losing()
                        && Times.passed(window(record).multipliedBy(PATIENCE), missed.since(), now))
            .isPresent();
  }

  private static MissedTarget next(PipelineRecord record, Phase.Active job, Instant now) {
    Forecast.Mark here = new Forecast.Mark(now, job.position());
    Optional<MissedTarget> noted = record.observed().find(MissedTarget.class);
    MissedTarget last =
        noted
            .filter(missed -> missed.jobId().equals(job.jobId()))
            .orElse(
                new MissedTarget(
                    job.jobId(), noted.map(MissedTarget::since).orElse(now), here, false));
    if (!Times.passed(window(record), last.mark().at(), now)) {
      return last;
    }
    double pace =
        (double) Duration.between(last.mark().position(), job.position()).toMillis()
            / Duration.between(last.mark().at(), now).toMillis();
    Duration excess =
        Duration.between(job.position(), now).minus(record.spec().freshness().target());
    // A long backlog may take as long to read as it is.
    long allowed = Math.max(excess.toMillis(), window(record).toMillis() * GOOD_TIME);
    return new MissedTarget(
        job.jobId(), last.since(), here, (pace - 1) * allowed < excess.toMillis());
  }

  private static Duration window(PipelineRecord record) {
    return ComparableUtils.min(record.spec().scaling().cooldown(), LONGEST_WINDOW);
  }
}
