package dev.freshet.requests;

import dev.freshet.rollout.Change;
import dev.freshet.rollout.Trial;
import dev.freshet.state.Cause;
import dev.freshet.state.Concern;
import dev.freshet.state.Feed;
import dev.freshet.state.Gaps;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.Position;
import dev.freshet.state.Restart;
import dev.freshet.state.Stamp;
import dev.freshet.state.Stamped;
import dev.freshet.state.Upgrade;
import dev.freshet.state.Wishes;
import dev.freshet.time.Times;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Supplier;

/** The on-call requests. Each only records a wish, which the loop then carries out. */
final class Controls {
  private Controls() {}

  static Verdict apply(PipelineRecord record, Command command, Stamp stamp, Instant now) {
    Wishes wishes = record.wishes();
    if (command instanceof Command.SetSuspended set) {
      return ifNewer(
          record,
          stamp,
          wishes.suspended().stamp(),
          () ->
              Verdict.accepted(
                  record.with(wishes.withSuspended(new Stamped<>(set.suspended(), stamp))),
                  set.suspended()
                      ? "The pipeline is to drain and stay suspended until it is resumed"
                      : "The pipeline is to run, carrying on from its position"));
    }
    if (command instanceof Command.SetFrozen set) {
      return ifNewer(
          record,
          stamp,
          wishes.frozen().stamp(),
          () ->
              Verdict.accepted(
                  record.with(wishes.withFrozen(new Stamped<>(set.frozen(), stamp))),
                  set.frozen()
                      ? "Freshet only observes and reports until it is unfrozen"
                      : "Freshet acts on the pipeline again"));
    }
    if (command instanceof Command.SetPin set) {
      return ifNewer(
          record,
          stamp,
          wishes.pin().stamp(),
          () ->
              Verdict.accepted(
                  record.with(wishes.withPin(new Stamped<>(set.pin(), stamp))),
                  set.pin()
                      .map(
                          pin ->
                              "The bounds are pinned at %s until %s"
                                  .formatted(pin.bounds(), pin.until()))
                      .orElse("The bounds are Freshet's to move again")));
    }
    if (command instanceof Command.Delete delete) {
      return ifNewer(record, stamp, wishes.deletion().stamp(), () -> delete(record, delete, stamp));
    }
    if (wishes.isDeleted()) {
      return Verdict.rejected(record, "name", record.name() + " is deleted; deploy it first");
    }
    if (command instanceof Command.RestartJob restart) {
      return ifNewer(
          record,
          stamp,
          wishes.restart().stamp(),
          () -> restart(record, restart.from(), stamp, now));
    }
    if (command instanceof Command.RunBackfill backfill) {
      return ifNewer(
          record,
          stamp,
          record.gaps().demand().stamp(),
          () -> backfill(record, backfill.cancel(), stamp));
    }
    Stamp lastOfSpec =
        wishes.rolledBack().isAfter(wishes.spec().stamp())
            ? wishes.rolledBack()
            : wishes.spec().stamp();
    return ifNewer(record, stamp, lastOfSpec, () -> rollBack(record, stamp, now));
  }

  private static Verdict ifNewer(
      PipelineRecord record, Stamp stamp, Stamp last, Supplier<Verdict> verdict) {
    boolean newest = stamp.isAfter(last) && stamp.isAfter(record.wishes().deletion().stamp());
    return newest ? verdict.get() : Verdict.superseded(record);
  }

  private static Verdict delete(PipelineRecord record, Command.Delete delete, Stamp stamp) {
    PipelineRecord next =
        record.with(
            record
                .wishes()
                .withDeletion(
                    new Stamped<>(
                        delete.keepJob() ? Wishes.Deletion.KEEP_JOB : Wishes.Deletion.DRAIN,
                        stamp)));
    if (!next.wishes().isDeleted()) {
      return Verdict.superseded(next);
    }
    return Verdict.accepted(
        next,
        delete.keepJob()
            ? "Freshet is to stop managing the pipeline and leave its job as it is"
            : "The pipeline is to drain, and is then removed with its connector rows");
  }

  private static Verdict restart(
      PipelineRecord record, Optional<Instant> from, Stamp stamp, Instant now) {
    if (from.filter(now::isBefore).isPresent()) {
      return Verdict.rejected(record, "from", "is in the future; give a time that has passed");
    }
    Optional<Instant> oldest =
        record
            .outlook()
            .retention()
            .map(retention -> now.minus(retention).truncatedTo(ChronoUnit.SECONDS));
    if (from.isPresent() && oldest.filter(from.get()::isBefore).isPresent()) {
      return Verdict.rejected(
          record, "from", "is outside the table's retention; give a time after " + oldest.get());
    }
    // A plain restart adds nothing to one that is waiting, and must not drop the time that it
    // holds.
    Restart restart =
        from.map(time -> new Restart(Cause.RESTART, Optional.of(Position.exactly(time))))
            .or(record.wishes()::pendingRestart)
            .orElse(new Restart(Cause.RESTART, Optional.empty()));
    String where =
        from.map(
                time ->
                    "from %s under a new name, and any changes that this skips are recorded as a gap"
                        .formatted(time))
            .orElse("from its position");
    return Verdict.accepted(
        record.with(record.wishes().withRestart(new Stamped<>(Optional.of(restart), stamp))),
        "The job is to start again "
            + where
            + (record.wishes().isSuspended() ? ", once the pipeline is resumed" : ""));
  }

  private static Verdict rollBack(PipelineRecord record, Stamp stamp, Instant now) {
    Feed feed = record.feed();
    if (Change.between(feed.applied(), record.wishes().version()).needsNewJob()
        && !feed.isOnTrial()) {
      return Verdict.accepted(
          record.with(record.wishes().rolledBackTo(feed.applied(), stamp)),
          "The upgrade had not taken over yet, and is called off");
    }
    if (feed.upgrade().isEmpty()) {
      return Verdict.rejected(
          record,
          "action",
          "there is no earlier version to go back to; deploy the spec that you want");
    }
    Upgrade upgrade = feed.upgrade().get();
    if (upgrade.proven()
        && record
            .outlook()
            .retention()
            .filter(retention -> Times.passed(retention, upgrade.saved().delivered(), now))
            .isPresent()) {
      return Verdict.rejected(
          record,
          "action",
          "the position from before the last upgrade is outside retention, so nothing could be read"
              + " again; deploy the earlier spec");
    }
    PipelineRecord next = Trial.rollBack(record);
    return Verdict.accepted(
        next.with(next.wishes().rolledBackTo(upgrade.from(), stamp)),
        "The version from before the last upgrade is to restart from %s, reading again all that came after"
            .formatted(upgrade.saved().delivered()));
  }

  private static Verdict backfill(PipelineRecord record, boolean cancel, Stamp stamp) {
    if (!cancel && record.feed().applied().spec().sink().isEmpty()) {
      return Verdict.rejected(
          record,
          "action",
          "a template of your own has no backfill mode; repair the sink yourself, and send backfill"
              + " with cancel to close the matter");
    }
    Gaps.Demand demand =
        new Gaps.Demand(
            cancel ? Gaps.Demand.Kind.DECLINED : Gaps.Demand.Kind.REQUESTED,
            stamp,
            0,
            Instant.EPOCH);
    Optional<Gaps.Scan> running = record.gaps().scan().filter(scan -> !scan.cancelling());
    String reason =
        cancel
            ? "No backfill is to run until one is asked for or a new gap opens"
            : running
                .map(scan -> "Job %s is already scanning the table".formatted(scan.jobName()))
                .orElse("The table is to be scanned into the sink");
    return Verdict.accepted(
        record.with(record.gaps().with(demand)).clear(Concern.BACKFILL_FAILS), reason);
  }
}
