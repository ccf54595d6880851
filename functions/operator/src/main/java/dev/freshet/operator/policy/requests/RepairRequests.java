package dev.freshet.operator.policy.requests;

import dev.freshet.api.event.EventType;
import dev.freshet.api.request.Stamp;
import dev.freshet.api.spec.Sink;
import dev.freshet.api.spec.Verify;
import dev.freshet.api.text.Durations;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The requests about what the sink holds: backfill, verify and discard. */
final class RepairRequests {
  private RepairRequests() {}

  /**
   * A scan counts as complete once it has no dead letters, so one that has lost some must be run
   * again.
   */
  static Verdict discard(PipelineRecord record, int files, Instant now) {
    Gaps gaps = record.gaps();
    if (gaps.scan().filter(scan -> !scan.isDone()).isPresent()) {
      return Verdict.rejected(
          record,
          "action",
          "a backfill is running, and some of the letters may be its own; wait for it, or cancel"
              + " it");
    }
    Gaps next =
        gaps.scan().isPresent()
            ? gaps.withScan(Optional.empty())
                .with(gaps.demand().as(Gaps.Demand.Kind.AWAITS_REQUEST))
            : gaps;
    EventDraft event =
        EventDraft.of(
                EventType.DISCARDED,
                "%d file(s) of dead letters are discarded, so the sink lacks those changes until a backfill has run."
                    .formatted(files))
            .with("files", files);
    return Verdict.accepted(
        record.with(next).announce(event, now), "The dead letters may be deleted");
  }

  static Verdict verify(PipelineRecord record, Verification next) {
    Optional<Sink> sink = record.spec().sink().filter(Sink::isVerifiable);
    if (sink.isEmpty()) {
      return Verdict.rejected(record, "action", Verify.NEEDS);
    }
    Duration staleness = sink.get().staleness();
    return Verdict.accepted(
        record.with(next),
        "The copy is to be compared with the table%s, once the stream has caught up and no backfill is due%s"
            .formatted(
                next.asked().orElseThrow() ? " and repaired" : "",
                staleness.isZero()
                    ? ""
                    : ", and the table's staleness of %s has passed"
                        .formatted(Durations.format(staleness))));
  }

  static Verdict backfill(PipelineRecord record, boolean cancel, Stamp stamp) {
    if (!cancel && record.spec().sink().isEmpty()) {
      return Verdict.rejected(
          record,
          "action",
          "a template of your own has no backfill mode; repair the sink yourself, and send backfill"
              + " with cancel to close the matter");
    }
    // A scan that waits for the stream may have to cover more than one that began now would.
    boolean waits = record.gaps().demand().kind() == Gaps.Demand.Kind.ONCE_CAUGHT_UP;
    Gaps.Demand.Kind wanted = waits ? Gaps.Demand.Kind.ONCE_CAUGHT_UP : Gaps.Demand.Kind.REQUESTED;
    Gaps.Demand demand =
        new Gaps.Demand(
            cancel ? Gaps.Demand.Kind.DECLINED : wanted, stamp, Optional.empty(), Instant.EPOCH);
    Optional<Gaps.Scan> running =
        record.gaps().scan().filter(scan -> !scan.cancelling() && !scan.isDone());
    String reason =
        cancel
            ? "No backfill is to run until one is asked for or a new gap opens"
            : running
                .map(
                    scan ->
                        "Job %s is scanning the table, and another scan follows it"
                            .formatted(scan.jobName()))
                .orElse(
                    "The table is to be scanned into the sink"
                        + (waits ? ", once the stream has caught up" : ""));
    return Verdict.accepted(record.with(record.gaps().with(demand)), reason);
  }
}
