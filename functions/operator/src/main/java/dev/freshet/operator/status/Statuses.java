package dev.freshet.operator.status;

import dev.freshet.api.spec.Bounds;
import dev.freshet.api.status.Gap;
import dev.freshet.api.status.Status;
import dev.freshet.api.status.Status.Health;
import dev.freshet.api.status.Status.State;
import dev.freshet.api.status.Status.Task;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.policy.escalation.Diagnoses;
import dev.freshet.operator.policy.escalation.Escalations;
import dev.freshet.operator.policy.recovery.Delivery;
import dev.freshet.operator.policy.recovery.RetentionRisk;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.compare.ComparableUtils;

/** Derives what people are told from the record. */
public final class Statuses {
  private static final String CHECK_THE_TICK =
      "; check the tick's Cloud Scheduler job and the tick function's log.";

  private Statuses() {}

  public static Status of(PipelineRecord record, Instant now) {
    return of(record, Optional.empty(), now);
  }

  /**
   * As a person sees it, which also shows whether the operator is at work.
   *
   * @param live a checkpoint that was read just now
   * @param lastTick absent if there has been none
   */
  public static Status of(
      PipelineRecord record, Optional<Checkpoint> live, Optional<Instant> lastTick, Instant now) {
    Duration lease = record.spec().timeouts().lease();
    Instant ticked = lastTick.orElse(record.desired().deployed().stamp().time());
    Optional<Phase.Active> job = record.active().filter(unused -> live.isPresent());
    Optional<String> silence =
        Optional.of(ticked)
            .filter(
                time ->
                    Times.passed(lease, time, now) && !(record.phase() instanceof Phase.Deleted))
            .map(
                time ->
                    "The operator's tick has not run for "
                        + Durations.between(time, now)
                        + CHECK_THE_TICK)
            .or(() -> job.flatMap(active -> neglect(record, active, live.orElseThrow(), now)));
    return of(
        job.map(active -> record.with(active.at(live.orElseThrow(), now))).orElse(record),
        silence,
        now);
  }

  /** Until a job has been seen to read, the record's checkpoint is that of the job before it. */
  private static Optional<String> neglect(
      PipelineRecord record, Phase.Active job, Checkpoint live, Instant now) {
    String advice =
        record
            .observed()
            .find(Obstacle.FailedReading.class)
            .map(
                failed ->
                    ", since a reading fails (%s); check that service.".formatted(failed.answer()))
            .orElse(CHECK_THE_TICK);
    return job.progress()
        .checkpoint()
        .map(Checkpoint::writtenAt)
        .filter(
            seen ->
                job.progress().isFlowing()
                    && Times.passed(record.spec().timeouts().lease(), seen, live.writtenAt()))
        .map(
            seen ->
                "The operator has not looked at this job for "
                    + Durations.between(seen, now)
                    + advice);
  }

  private static Status of(PipelineRecord record, Optional<String> silence, Instant now) {
    Optional<Phase.Active> job = record.active();
    Optional<Bounds> bounds =
        job.map(active -> active.sizing().bounds())
            .or(
                () ->
                    record.phase() instanceof Phase.Launching launch
                        ? Optional.of(launch.bounds())
                        : Optional.empty());
    State state = stateOf(record, now);
    boolean hasPosition = state != State.DELETED;
    List<Task> toDo =
        Stream.concat(
                silence.map(text -> new Task("operator-silent", text)).stream(),
                Escalations.of(record, now).stream()
                    .map(found -> new Task(Text.of(found.concern()), found.text())))
            .toList();
    return new Status(
        record.name(),
        state,
        toDo.isEmpty() ? healthOf(record, state, now) : Health.NEEDS_ATTENTION,
        record.desired().generation(),
        job.map(Phase.Active::jobId),
        record.stream().jobName(),
        record.stream().region(),
        record.phase().streamName(),
        hasPosition
            ? Optional.of(Math.max(0, record.freshness(now).toSeconds()))
            : Optional.empty(),
        record.spec().freshness().target().toSeconds(),
        RetentionRisk.headroom(record, now).map(Duration::toSeconds),
        bounds.map(Bounds::min),
        bounds.map(Bounds::max),
        job.map(active -> Diagnoses.of(record, active, now)),
        nextRun(record, now).filter(unused -> !record.desired().isFrozen()),
        record.desired().pinAt(now),
        record.desired().isFrozen(),
        record.runsDesiredVersion()
            && record.desired().pendingRestart().isEmpty()
            && ((isCycling(record) && !record.isStale(now))
                || (state == State.RUNNING && isGood(record, job.orElseThrow(), now))),
        deliveredUpTo(record),
        record.gaps().all(),
        record.gaps().scan().map(Gaps.Scan::jobName),
        record.verification().flatMap(Verification::last),
        record.observed().note(),
        toDo);
  }

  private static boolean isHeld(PipelineRecord record, Phase.Active job) {
    return Delivery.isHeldPastCheckpoint(job, record.stream().applied().spec().recovery());
  }

  /** No further than the first gap that is still to be healed. */
  private static Instant deliveredUpTo(PipelineRecord record) {
    return record.gaps().unhealed().stream()
        .map(Gap::from)
        .reduce(record.stream().position().delivered(), ComparableUtils::min);
  }

  private static Health healthOf(PipelineRecord record, State state, Instant now) {
    if (state == State.SUSPENDED || state == State.DELETED) {
      return Health.NOT_READING;
    }
    if (record.isStale(now)) {
      return Health.STALE;
    }
    return record.runsDesiredVersion()
            && record.desired().pendingRestart().isEmpty()
            && (isCycling(record)
                || (state == State.RUNNING
                    && isDelivering(record, record.active().orElseThrow(), now)))
        ? Health.HEALTHY
        : Health.UNPROVEN;
  }

  private static boolean isDelivering(PipelineRecord record, Phase.Active job, Instant now) {
    return job.evidence().confirmation().proven()
        && job.evidence().confirmation().sinkErrors().isEmpty()
        && !isHeld(record, job)
        && job.progress()
            .movedAt()
            .filter(moved -> !Times.passed(record.spec().recovery().stuckAfter(), moved, now))
            .isPresent();
  }

  private static State stateOf(PipelineRecord record, Instant now) {
    if (record.phase() instanceof Phase.Deleted) {
      return State.DELETED;
    }
    if (record.phase() instanceof Phase.Active job) {
      if (job.replacement().isPresent()
          || job.stop().filter(stop -> stop.next() == Cause.UPGRADE).isPresent()) {
        return State.UPGRADING;
      }
      if (job.stop().isPresent()) {
        return State.STOPPING;
      }
      return job.progress().isFlowing() || job.origin().cause() == Cause.ADOPTION
          ? State.RUNNING
          : State.STARTING;
    }
    if (record.phase() instanceof Phase.Launching) {
      return State.STARTING;
    }
    if (record.desired().isSuspended()) {
      return State.SUSPENDED;
    }
    return nextRun(record, now).isPresent() ? State.SLEEPING : State.WAITING;
  }

  private static Optional<Instant> nextRun(PipelineRecord record, Instant now) {
    return record.phase() instanceof Phase.Waiting waiting
            && record.isAsleep()
            && record.desired().wantsJob()
        ? Optional.of(waiting.notBefore()).filter(now::isBefore)
        : Optional.empty();
  }

  /** Whether it is at any point of a cycle that goes to plan, after a drain that delivered all. */
  private static boolean isCycling(PipelineRecord record) {
    boolean planned =
        record.isInCycle()
            || record
                .active()
                .flatMap(Phase.Active::stop)
                .filter(stop -> stop.isForSleep() && stop.cancelledAt().isEmpty())
                .isPresent();
    return planned
        && record.spec().workers().scalesToZero()
        && record.desired().wantsJob()
        && record.active().flatMap(job -> job.evidence().confirmation().doubt()).isEmpty();
  }

  private static boolean isGood(PipelineRecord record, Phase.Active job, Instant now) {
    Bounds bounds = job.sizing().bounds();
    boolean sized =
        job.sizing().acknowledged()
            && (record.desired().pinAt(now).isPresent()
                || bounds.equals(bounds.within(record.spec().workers().limits())));
    return sized && job.evidence().confirmation().proven();
  }
}
