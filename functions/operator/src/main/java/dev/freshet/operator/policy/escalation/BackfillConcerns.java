package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.spec.Recovery;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What needs a person about gaps and the scans that heal them. */
final class BackfillConcerns {
  private BackfillConcerns() {}

  static List<ToDo> of(PipelineRecord record, Instant now) {
    Optional<ToDo> failing =
        record
            .gaps()
            .scan()
            .flatMap(scan -> hangs(record, scan, now))
            .or(() -> keepsFailing(record.gaps().demand()))
            .map(text -> ToDo.of(Concern.BACKFILL_FAILS, text));
    return Stream.concat(needed(record).stream(), failing.stream()).toList();
  }

  private static Optional<ToDo> needed(PipelineRecord record) {
    Gaps gaps = record.gaps();
    Gaps.Demand.Kind demand = gaps.demand().kind();
    boolean asks =
        demand == Gaps.Demand.Kind.AWAITS_REQUEST
            || (record.spec().recovery().backfill() != Recovery.BackfillMode.AUTO
                && demand == Gaps.Demand.Kind.AS_SPECIFIED
                && !gaps.open().isEmpty());
    if (!asks || gaps.scan().isPresent() || record.desired().isDeleted()) {
      return Optional.empty();
    }
    String fix =
        record.spec().sink().isPresent()
            ? "send backfill to scan the table into the sink, or backfill with cancel to leave it"
            : "a template of your own has no backfill, so repair the sink yourself and then send"
                + " backfill with cancel";
    String lack =
        gaps.open().isEmpty()
            ? "The sink may lack rows, since a scan was cancelled or the record was lost"
            : "The gap from %s is still open".formatted(gaps.open().get(0).from());
    return Optional.of(ToDo.of(Concern.BACKFILL_NEEDED, lack + "; " + fix + "."));
  }

  private static Optional<String> hangs(PipelineRecord record, Gaps.Scan scan, Instant now) {
    if (scan.isDone()) {
      return Optional.of(
              "Job %s has scanned the table, but rows of it are in the dead letters; correct what the sink refused, and replay them with: freshet dead-letters %s --replay"
                  .formatted(scan.jobName(), record.name()))
          .filter(unused -> !record.observed().has(Obstacle.FailedReading.class));
    }
    return JobConcerns.batchHangs(record, scan.jobName(), scan.attempt(), scan.seen(), now);
  }

  private static Optional<String> keepsFailing(Gaps.Demand demand) {
    return demand
        .failures()
        .filter(run -> run.count() >= Recovery.ESCALATE_AFTER)
        .map(
            run ->
                "%d backfills in a row have failed (the last: %s); fix the cause while Freshet keeps trying, or cancel the backfill."
                    .formatted(run.count(), run.last()));
  }
}
