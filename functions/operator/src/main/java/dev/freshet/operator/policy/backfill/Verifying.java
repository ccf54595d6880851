package dev.freshet.operator.policy.backfill;

import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Sink;
import dev.freshet.api.status.Verified;
import dev.freshet.api.time.Times;
import dev.freshet.operator.decision.Action;
import dev.freshet.operator.decision.Decision;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.policy.launch.Launches;
import dev.freshet.operator.state.Attempt;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Stop;
import dev.freshet.operator.state.Verification;
import java.time.Instant;
import java.util.Optional;

/**
 * Compares a copy with its table, on request or on the spec's schedule, one batch job at a time.
 */
public final class Verifying {
  private final Launches launches;

  public Verifying(Launches launches) {
    this.launches = launches;
  }

  /** While a stream waits for room in the project's quota of jobs, a comparison makes way. */
  public Decision decide(PipelineRecord record, Observation seen, boolean streamsWait) {
    Verification state = record.verification().orElse(Verification.NONE);
    Instant now = seen.now();
    if (state.run().isPresent()) {
      return pursue(record, state, state.run().get(), seen, streamsWait);
    }
    Optional<Sink> sink = record.spec().sink().filter(Sink::isVerifiable);
    if (sink.isEmpty()) {
      return Decision.of(record.withVerification(Optional.empty()));
    }
    if (streamsWait || !isDue(record, state, now) || !isSettled(record, now)) {
      return Decision.of(
          record.withVerification(
              record.verification().map(waiting -> waiting.marked(Optional.empty()))));
    }
    // A query may not show what the sink took within its staleness, however old those changes are.
    Verification.Mark mark =
        state.mark().orElse(new Verification.Mark(record.stream().position().delivered(), now));
    boolean shown =
        sink.get().staleness().isZero() || Times.passed(sink.get().staleness(), mark.at(), now);
    return shown && record.hasFreeId(now)
        ? launch(record, state, mark, now)
        : Decision.of(record.with(state.marked(Optional.of(mark))));
  }

  private static boolean isDue(PipelineRecord record, Verification state, Instant now) {
    Instant last = state.last().map(Verified::at).orElse(record.stream().history().began());
    return !now.isBefore(state.notBefore())
        && (state.asked().isPresent()
            || record
                .spec()
                .verify()
                .every()
                .filter(every -> Times.passed(every, last, now))
                .isPresent());
  }

  /**
   * Otherwise the copy is known to differ, and is about to be mended. A sleeper's job may be
   * draining.
   */
  private static boolean isSettled(PipelineRecord record, Instant now) {
    boolean cycling =
        record.isInCycle()
            || record.active().flatMap(Phase.Active::stop).filter(Stop::isForSleep).isPresent();
    return record.desired().wantsJob()
        && record.runsDesiredVersion()
        && record.desired().pendingRestart().isEmpty()
        && !record.stream().history().widened()
        && (cycling || Backfilling.isCaughtUp(record, now))
        && !Backfilling.isComing(record);
  }

  private Decision launch(
      PipelineRecord record, Verification state, Verification.Mark mark, Instant now) {
    String operation = record.nextId(now);
    Verification.Run run =
        new Verification.Run(
            launches.helperName(record.name() + "-verify", operation),
            record.desired().version(),
            state.stamp(),
            Attempt.of(operation, now),
            mark.delivered(),
            state.asked().orElse(record.spec().verify().repair()),
            false,
            Optional.empty());
    String reason =
        "Job %s compares the copy with the table%s; a row that has changed since %s counts as in flight."
            .formatted(run.jobName(), run.repair() ? ", and repairs it" : "", run.since());
    return Decision.act(
        record.with(state.running(Optional.of(run))),
        EventDraft.of(EventType.COMPARING, reason),
        now,
        launches.verification(run));
  }

  private static Decision pursue(
      PipelineRecord before,
      Verification state,
      Verification.Run running,
      Observation seen,
      boolean streamsWait) {
    // A gap that opens now leaves rows which the job would take for faults.
    boolean unwanted =
        streamsWait
            || before.desired().isDeleted()
            || !ScanOutcomes.hasDesiredOutput(before, running.version())
            || Backfilling.isComing(before);
    Verification.Run run = unwanted ? running.cancelled() : running;
    PipelineRecord record = before.with(state.running(Optional.of(run)));
    return Reading.seen(seen.batch().verification())
        .filter(job -> run.cancelling() && !job.state().hasEnded() && !job.state().isCancelled())
        .map(job -> Decision.of(record, new Action.Cancel(job.job().ref())))
        .orElse(Decision.of(record));
  }
}
