package dev.freshet.operator.policy.requests;

import dev.freshet.api.request.Command;
import dev.freshet.api.request.Stamp;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.DesiredState;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import dev.freshet.operator.state.Restart;
import dev.freshet.operator.state.Stamped;
import dev.freshet.operator.state.Verification;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Supplier;

/** The on-call requests. Each only changes the desired state, which the loop then carries out. */
final class Controls {
  private Controls() {}

  static Verdict apply(PipelineRecord record, Command command, Stamp stamp, Instant now) {
    DesiredState desired = record.desired();
    if (command instanceof Command.SetSuspended set) {
      return ifNewer(
          record,
          stamp,
          desired.suspended().stamp(),
          () ->
              Verdict.accepted(
                  record.with(desired.withSuspended(new Stamped<>(set.suspended(), stamp))),
                  set.suspended()
                      ? "The pipeline is to %sstay suspended until it is resumed"
                          .formatted(record.isAsleep() ? "" : "drain and ")
                      : "The pipeline is to run, carrying on from its position"));
    }
    if (command instanceof Command.SetFrozen set) {
      return ifNewer(
          record,
          stamp,
          desired.frozen().stamp(),
          () ->
              Verdict.accepted(
                  record.with(desired.withFrozen(new Stamped<>(set.frozen(), stamp))),
                  set.frozen()
                      ? "Freshet only observes and reports until it is unfrozen"
                      : "Freshet acts on the pipeline again"));
    }
    if (command instanceof Command.SetPin set) {
      return ifNewer(
          record,
          stamp,
          desired.pin().stamp(),
          () ->
              Verdict.accepted(
                  record.with(desired.withPin(new Stamped<>(set.pin(), stamp))),
                  set.pin()
                      .map(
                          pin ->
                              "The bounds are pinned at %s until %s"
                                  .formatted(pin.bounds(), pin.until()))
                      .orElse("The bounds are Freshet's to move again")));
    }
    if (command instanceof Command.Delete delete) {
      return ifNewer(
          record, stamp, desired.deletion().stamp(), () -> delete(record, delete, stamp));
    }
    if (command instanceof Command.Discard discard) {
      return RepairRequests.discard(record, discard.files(), now);
    }
    if (desired.isDeleted()) {
      return Verdict.rejected(record, "name", record.name() + " is deleted; deploy it first");
    }
    if (command instanceof Command.RestartJob restart) {
      return ifNewer(
          record,
          stamp,
          desired.restart().stamp(),
          () -> restart(record, restart.from(), stamp, now));
    }
    if (command instanceof Command.RunBackfill backfill) {
      return ifNewer(
          record,
          stamp,
          record.gaps().demand().stamp(),
          () -> RepairRequests.backfill(record, backfill.cancel(), stamp));
    }
    if (command instanceof Command.RunVerify verify) {
      Verification last = record.verification().orElse(Verification.NONE);
      return ifNewer(
          record,
          stamp,
          last.stamp(),
          () -> RepairRequests.verify(record, last.requested(stamp, verify.repair())));
    }
    Stamp lastOfSpec =
        desired.rolledBack().isAfter(desired.deployed().stamp())
            ? desired.rolledBack()
            : desired.deployed().stamp();
    return ifNewer(
        record,
        stamp,
        lastOfSpec,
        () -> RollbackRequest.judge(record, stamp, now).with("path", "rollback"));
  }

  private static Verdict ifNewer(
      PipelineRecord record, Stamp stamp, Stamp last, Supplier<Verdict> verdict) {
    boolean newest = stamp.isAfter(last) && stamp.isAfter(record.desired().deletion().stamp());
    return newest ? verdict.get() : Verdict.superseded(record);
  }

  private static Verdict delete(PipelineRecord record, Command.Delete delete, Stamp stamp) {
    PipelineRecord next =
        record.with(
            record
                .desired()
                .withDeletion(
                    new Stamped<>(
                        delete.keepJob()
                            ? DesiredState.Deletion.KEEP_JOB
                            : DesiredState.Deletion.DRAIN,
                        stamp)));
    if (!next.desired().isDeleted()) {
      return Verdict.superseded(next);
    }
    return Verdict.accepted(
        next,
        delete.keepJob()
            ? "Freshet is to stop managing the pipeline and leave its job as it is"
            : "The pipeline is to %sdrain, and is then removed with its connector rows"
                .formatted(record.isInCycle() ? "catch up and " : ""));
  }

  private static Verdict restart(
      PipelineRecord record, Optional<Instant> from, Stamp stamp, Instant now) {
    if (from.filter(now::isBefore).isPresent()) {
      return Verdict.rejected(record, "from", "is in the future; give a time that has passed");
    }
    Optional<Instant> oldest =
        record
            .observed()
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
            .or(record.desired()::pendingRestart)
            .orElse(new Restart(Cause.RESTART, Optional.empty()));
    String where =
        from.map(
                time ->
                    "from %s under a new name, and any changes that this skips are recorded as a gap"
                        .formatted(time))
            .orElse("from its position");
    return Verdict.accepted(
        record.with(record.desired().withRestart(new Stamped<>(Optional.of(restart), stamp))),
        "The job is to start again "
            + where
            + (record.desired().isSuspended() ? ", once the pipeline is resumed" : ""));
  }
}
