package dev.freshet.operator.policy.recovery;

import dev.freshet.api.event.EventType;
import dev.freshet.api.status.Gap;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import dev.freshet.operator.state.StreamState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.commons.lang3.compare.ComparableUtils;

/** Records and announces gaps. */
public final class Losses {
  /** Why the sink may lack changes. The {@code gap} event gives it as {@code cause}. */
  public enum Reason {
    EXPIRED,
    SKIPPED,
    UNCHECKED,
    DELETED,
    WIDENED
  }

  private Losses() {}

  /** A gap from a position that was left behind. Nothing is owed from before the pipeline began. */
  public static PipelineRecord skip(
      PipelineRecord record, Position last, Instant to, Reason reason, String why, Instant now) {
    Instant from =
        ComparableUtils.max(
            last.rewound(record.spec().recovery().rewind()), record.stream().history().began());
    return from.isBefore(to)
        ? open(
            record,
            new Gap(Gap.LOST + record.nextId(now), from, to, false),
            event(
                    reason,
                    "%s, so changes committed from %s to %s (%s) may be missing from the sink."
                        .formatted(why, from, to, Durations.between(from, to)))
                .with("position", last.delivered()),
            now)
        : record;
  }

  /** The job carries on, since it may well have lost nothing. */
  public static PipelineRecord noteUnchecked(PipelineRecord record, Observation seen) {
    Position last = record.stream().position();
    return Flaws.uncheckedUntil(seen)
        .filter(last.delivered()::isBefore)
        .map(
            edge ->
                skip(
                    record.with(record.stream().with(Position.exactly(edge))),
                    last,
                    edge,
                    Reason.UNCHECKED,
                    "The change stream went unchecked for longer than its retention, and may have"
                        + " been switched off and on meanwhile",
                    seen.now()))
        .orElse(record);
  }

  /**
   * Turns a new destination or a wider filter into a gap. It ends now, because the old job read
   * past its checkpoint, and under the old rules.
   */
  public static PipelineRecord noteWidened(PipelineRecord record, Instant now) {
    StreamState stream = record.stream();
    return stream.history().widened()
        ? open(
            record.with(stream.with(stream.history().withWidened(false))),
            new Gap(
                Gap.PLANNED + record.nextId(now),
                ComparableUtils.min(stream.history().began(), now),
                now.truncatedTo(ChronoUnit.MILLIS),
                false),
            event(
                Reason.WIDENED,
                "The spec now sends other data than before, or to another place, so rows that do"
                    + " not change need a backfill."),
            now)
        : record;
  }

  private static EventDraft event(Reason reason, String text) {
    return EventDraft.of(EventType.GAP, text).with("cause", Text.of(reason));
  }

  private static PipelineRecord open(
      PipelineRecord record, Gap gap, EventDraft event, Instant now) {
    return record
        .with(record.gaps().add(gap))
        .announce(event.with("gapId", gap.id()).with("from", gap.from()).with("to", gap.to()), now);
  }
}
