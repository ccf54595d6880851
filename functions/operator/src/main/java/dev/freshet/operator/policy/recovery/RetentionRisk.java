package dev.freshet.operator.policy.recovery;

import dev.freshet.api.event.EventType;
import dev.freshet.api.text.Durations;
import dev.freshet.api.time.Times;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Forecast;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * Forecasts when a pipeline falls out of retention. With {@code headroom} between its position and
 * the end of retention, and reading at {@code pace}, it has {@code headroom / (1 - pace)} left.
 */
public final class RetentionRisk {
  private RetentionRisk() {}

  public static Optional<Duration> headroom(PipelineRecord record, Instant now) {
    return record
        .observed()
        .retention()
        .map(retention -> retention.minus(Duration.between(record.position(), now)));
  }

  public static boolean hasExpired(PipelineRecord record, Instant now) {
    return headroom(record, now).filter(Duration::isNegative).isPresent();
  }

  /**
   * Whether so little is left that no pace from the past is any comfort. A start after a gap has
   * twice this.
   */
  public static boolean isImminent(PipelineRecord record, Instant now) {
    // A target can be longer than the retention, so being within it proves nothing.
    return headroom(record, now)
        .filter(left -> Times.longer(record.spec().recovery().launchMargin().dividedBy(2), left))
        .filter(left -> record.isStale(now) || Times.longer(record.freshness(now), left))
        .isPresent();
  }

  /** Empty while the pipeline keeps up, or its pace is not known yet. */
  public static Optional<Duration> timeLeft(PipelineRecord record, Instant now) {
    Optional<Double> pace =
        record.active().isPresent() && !isImminent(record, now)
            ? record.observed().forecast().pace()
            : Optional.of(0.0);
    return pace.filter(value -> value < 0.999)
        .flatMap(
            value ->
                headroom(record, now)
                    .map(
                        headroom ->
                            Duration.ofSeconds(
                                (long) (Math.max(0, headroom.toSeconds()) / (1 - value)))));
  }

  public static PipelineRecord forecast(PipelineRecord before, Observation seen) {
    boolean positionKnown = before.active().isEmpty() || seen.job().checkpoint().isKnown();
    if (!seen.retention().isKnown() || !positionKnown) {
      return before;
    }
    Optional<Duration> retention = Reading.seen(seen.retention());
    PipelineRecord record =
        before.with(before.observed().withRetention(retention).with(trend(before, seen.now())));
    Forecast forecast = record.observed().forecast();
    Optional<Duration> left =
        timeLeft(record, seen.now())
            .filter(time -> Times.longer(notice(record, retention.orElseThrow()), time));
    if (left.isEmpty()) {
      return record.with(record.observed().with(forecast.warned(Optional.empty())));
    }
    // Warn again each time that half of what was left has gone. A start announces any gap itself.
    boolean due =
        forecast.warnedAt().map(last -> Times.longer(last.dividedBy(2), left.get())).orElse(true);
    boolean aboutToStart =
        record.active().isEmpty() && left.get().isZero() && record.desired().wantsJob();
    return due && !aboutToStart
        ? warn(record.with(record.observed().with(forecast.warned(left))), left.get(), seen.now())
        : record;
  }

  private static Duration notice(PipelineRecord record, Duration retention) {
    return ComparableUtils.min(record.spec().recovery().warnBefore(), retention.dividedBy(2));
  }

  private static Forecast trend(PipelineRecord record, Instant now) {
    Forecast last = record.observed().forecast();
    if (record.active().isEmpty()) {
      return Forecast.NONE.warned(last.warnedAt());
    }
    Optional<Forecast.Mark> here = Optional.of(new Forecast.Mark(now, record.position()));
    if (last.mark().isEmpty()) {
      return new Forecast(here, Optional.empty(), last.warnedAt());
    }
    Forecast.Mark mark = last.mark().get();
    if (!Times.passed(record.spec().recovery().trendWindow(), mark.at(), now)) {
      return last;
    }
    double pace =
        (double) Duration.between(mark.position(), record.position()).toMillis()
            / Duration.between(mark.at(), now).toMillis();
    return new Forecast(here, Optional.of(Math.max(0, pace)), last.warnedAt());
  }

  private static PipelineRecord warn(PipelineRecord record, Duration left, Instant now) {
    return record.announce(
        EventDraft.of(EventType.RETENTION_RISK, describe(record, left, now))
            .with("secondsLeft", left.toSeconds()),
        now);
  }

  public static String describe(PipelineRecord record, Duration left, Instant now) {
    String advice =
        record.desired().isSuspended()
            ? "resume it or lengthen the table's retention"
            : "remove what holds it back or lengthen the table's retention";
    String outcome =
        left.isZero()
            ? "has fallen out of retention; the next job skips ahead, and Freshet reports the gap"
            : "will fall out of retention in about %s; %s"
                .formatted(Durations.rounded(left), advice);
    return "The position is %s behind, of a retention of %s, and %s."
        .formatted(
            Durations.between(record.position(), now),
            Durations.rounded(record.observed().retention().orElseThrow()),
            outcome);
  }
}
