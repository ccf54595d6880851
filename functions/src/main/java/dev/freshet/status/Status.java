package dev.freshet.status;

import dev.freshet.cloud.Checkpoint;
import dev.freshet.input.Durations;
import dev.freshet.input.WithNulls;
import dev.freshet.recovery.RetentionRisk;
import dev.freshet.spec.Bounds;
import dev.freshet.state.Cause;
import dev.freshet.state.Condition;
import dev.freshet.state.Gap;
import dev.freshet.state.Gaps;
import dev.freshet.state.Phase;
import dev.freshet.state.Pin;
import dev.freshet.state.PipelineRecord;
import dev.freshet.time.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One pipeline at a glance.
 *
 * @param minWorkers with {@code maxWorkers}, the bounds last sent
 * @param good whether the accepted spec is running and has been healthy, sink included
 * @param attention what a person must do
 */
@WithNulls
public record Status(
    String name,
    State state,
    Health health,
    long generation,
    Optional<String> jobId,
    String jobName,
    String region,
    Optional<String> changeStreamName,
    Optional<Long> freshnessSeconds,
    long targetSeconds,
    Optional<Long> retentionHeadroomSeconds,
    Optional<Integer> minWorkers,
    Optional<Integer> maxWorkers,
    Optional<Condition> diagnosis,
    Optional<Pin> pin,
    boolean frozen,
    boolean good,
    Instant deliveredUpTo,
    List<Gap> gaps,
    Optional<String> backfillJob,
    String note,
    List<String> attention) {

  public enum State {
    WAITING,
    STARTING,
    RUNNING,
    UPGRADING,
    STOPPING,
    SUSPENDED,
    DELETED
  }

  /** The answer in a word; the first that applies. */
  public enum Health {
    NEEDS_ATTENTION,
    /** Suspended or deleted. */
    NOT_READING,
    STALE,
    /** Within its target, but not seen to be delivering. */
    UNPROVEN,
    HEALTHY
  }

  public static Status of(PipelineRecord record, Instant now) {
    return of(record, List.of(), now);
  }

  /** With a checkpoint that was read just now, which also shows whether the operator is looking. */
  public static Status of(PipelineRecord record, Optional<Checkpoint> live, Instant now) {
    if (live.isEmpty() || record.active().isEmpty()) {
      return of(record, now);
    }
    Phase.Active job = record.active().get();
    Optional<String> silence =
        job.progress()
            .checkpoint()
            .map(Checkpoint::writtenAt)
            .filter(
                seen ->
                    Times.passed(record.spec().timeouts().lease(), seen, live.get().writtenAt()))
            .map(
                seen ->
                    "The operator has not looked at this job for %s; check the tick's Cloud Scheduler job and the tick function's log."
                        .formatted(Durations.between(seen, now)));
    return of(record.with(job.at(live.get(), now)), silence.stream().toList(), now);
  }

  private static Status of(PipelineRecord record, List<String> alsoToDo, Instant now) {
    Optional<Phase.Active> job = record.active();
    Optional<Bounds> bounds =
        job.map(active -> active.sizing().bounds())
            .or(
                () ->
                    record.phase() instanceof Phase.Launching launch
                        ? Optional.of(launch.bounds())
                        : Optional.empty());
    State state = stateOf(record);
    boolean hasPosition = state != State.DELETED;
    List<String> attention =
        Stream.concat(
                alsoToDo.stream(),
                record.outlook().concerns().entrySet().stream()
                    .filter(concern -> concern.getKey().needsPerson())
                    .map(Map.Entry::getValue))
            .toList();
    return new Status(
        record.name(),
        state,
        attention.isEmpty() ? healthOf(record, state, now) : Health.NEEDS_ATTENTION,
        record.wishes().generation(),
        job.map(Phase.Active::jobId),
        record.feed().jobName(),
        record.feed().region(),
        record.feed().reader().name(),
        hasPosition
            ? Optional.of(Math.max(0, Duration.between(record.position(), now).toSeconds()))
            : Optional.empty(),
        record.spec().freshness().target().toSeconds(),
        RetentionRisk.headroom(record, now).map(Duration::toSeconds),
        bounds.map(Bounds::min),
        bounds.map(Bounds::max),
        job.map(unused -> record.outlook().scaling().condition()),
        record.wishes().pinAt(now),
        record.wishes().isFrozen(),
        state == State.RUNNING && isGood(record, job.orElseThrow(), now),
        record.feed().position().delivered(),
        record.gaps().all(),
        record.gaps().scan().map(Gaps.Scan::jobName),
        record.outlook().note(),
        attention);
  }

  private static Health healthOf(PipelineRecord record, State state, Instant now) {
    if (state == State.SUSPENDED || state == State.DELETED) {
      return Health.NOT_READING;
    }
    if (Times.longer(
        Duration.between(record.position(), now), record.spec().freshness().target())) {
      return Health.STALE;
    }
    return state == State.RUNNING && isDelivering(record, record.active().orElseThrow(), now)
        ? Health.HEALTHY
        : Health.UNPROVEN;
  }

  private static boolean isDelivering(PipelineRecord record, Phase.Active job, Instant now) {
    return job.health().proven()
        && job.health().sinkErrors().isEmpty()
        && job.progress()
            .movedAt()
            .filter(moved -> !Times.passed(record.spec().recovery().stuckAfter(), moved, now))
            .isPresent();
  }

  private static State stateOf(PipelineRecord record) {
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
    return record.wishes().isSuspended() ? State.SUSPENDED : State.WAITING;
  }

  private static boolean isGood(PipelineRecord record, Phase.Active job, Instant now) {
    Bounds bounds = job.sizing().bounds();
    boolean sized =
        job.sizing().acknowledged()
            && (record.wishes().pinAt(now).isPresent()
                || bounds.equals(bounds.within(record.spec().workers().limits())));
    return sized
        && job.health().proven()
        && record.wishes().pendingRestart().isEmpty()
        && !record.feed().isOnTrial()
        && record.feed().applied().equals(record.wishes().version());
  }
}
