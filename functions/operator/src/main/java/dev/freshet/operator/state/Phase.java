package dev.freshet.operator.state;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.freshet.api.spec.Bounds;
import dev.freshet.operator.cloud.Checkpoint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where a pipeline's streaming job stands. {@link Transition} lists the moves between stages. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
public sealed interface Phase {
  /** The three in the middle are those of an {@link Active} job. */
  enum Stage {
    WAITING,
    LAUNCHING,
    READING,
    REPLACING,
    STOPPING,
    DELETED
  }

  Stage stage();

  /** The change-stream name of the present job, or of the last. */
  Optional<String> streamName();

  /** The operations whose jobs may run, the streaming job's first. */
  default List<String> operations() {
    return List.of();
  }

  /**
   * No job. A suspended pipeline stays here, and a sleeping one until it is due.
   *
   * @param lastJob absent before the first launch
   */
  @JsonTypeName("waiting")
  record Waiting(
      Cause cause, Instant notBefore, Optional<LastJob> lastJob, Optional<Blocker> blocker)
      implements Phase {
    /**
     * @param resumable whether it drained, so that the tokens stored under its name lose nothing
     */
    public record LastJob(String streamName, boolean resumable) {}

    public static Waiting first(Instant now) {
      return new Waiting(Cause.DEPLOY, now, Optional.empty(), Optional.empty());
    }

    public static Waiting after(Origin last, boolean resumable, Cause cause, Instant notBefore) {
      return new Waiting(
          cause,
          notBefore,
          Optional.of(new LastJob(last.streamName(), resumable)),
          Optional.empty());
    }

    @Override
    public Stage stage() {
      return Stage.WAITING;
    }

    @Override
    public Optional<String> streamName() {
      return lastJob.map(LastJob::streamName);
    }

    public boolean isResumable() {
      return lastJob.filter(LastJob::resumable).isPresent();
    }

    public Waiting due(Cause next, Instant time) {
      return new Waiting(next, time, lastJob, blocker);
    }

    public Waiting notResumable() {
      return new Waiting(
          cause, notBefore, streamName().map(name -> new LastJob(name, false)), blocker);
    }

    public Waiting blockedBy(Optional<Blocker> next) {
      return new Waiting(cause, notBefore, lastJob, next);
    }
  }

  /** A launch that has been saved, and whose job has not been seen. */
  @JsonTypeName("launching")
  record Launching(Attempt attempt, Origin origin, Bounds bounds) implements Phase {
    @Override
    public Stage stage() {
      return Stage.LAUNCHING;
    }

    @Override
    public Optional<String> streamName() {
      return Optional.of(origin.streamName());
    }

    @Override
    public List<String> operations() {
      return List.of(attempt.operation());
    }
  }

  /** A job that has not been seen to end. */
  @JsonTypeName("active")
  record Active(
      String jobId,
      Attempt attempt,
      Origin origin,
      Progress progress,
      Evidence evidence,
      Sizing sizing,
      Activity activity)
      implements Phase {
    public static Active of(String jobId, Attempt attempt, Origin origin, Bounds bounds) {
      return new Active(
          jobId,
          attempt,
          origin,
          Progress.NONE,
          Evidence.from(Continuity.since(attempt.savedAt())),
          Sizing.unsent(bounds, attempt.savedAt()),
          Activity.READING);
    }

    @Override
    public Stage stage() {
      return activity.stage();
    }

    @Override
    public Optional<String> streamName() {
      return Optional.of(origin.streamName());
    }

    @Override
    public List<String> operations() {
      return replacement()
          .map(next -> List.of(attempt.operation(), next.attempt().operation()))
          .orElse(List.of(attempt.operation()));
    }

    public Optional<Stop> stop() {
      return activity instanceof Stop stop ? Optional.of(stop) : Optional.empty();
    }

    public Optional<Replacement> replacement() {
      return activity instanceof Replacement next ? Optional.of(next) : Optional.empty();
    }

    /** How far the job has read, which is ahead of what it has delivered. */
    public Instant position() {
      return progress.checkpoint().map(Checkpoint::position).orElse(origin.start());
    }

    /** Whether it was woken as planned, and has yet to catch up. */
    public boolean isCatchingUp() {
      return origin.cause() == Cause.WAKE;
    }

    public Active with(Origin next) {
      return new Active(jobId, attempt, next, progress, evidence, sizing, activity);
    }

    public Active at(Checkpoint checkpoint, Instant now) {
      return with(progress.at(checkpoint, origin.start(), now));
    }

    public Active with(Progress next) {
      return new Active(jobId, attempt, origin, next, evidence, sizing, activity);
    }

    public Active with(Evidence next) {
      return new Active(jobId, attempt, origin, progress, next, sizing, activity);
    }

    public Active with(Sizing next) {
      return new Active(jobId, attempt, origin, progress, evidence, next, activity);
    }

    public Active with(Activity next) {
      return new Active(jobId, attempt, origin, progress, evidence, sizing, next);
    }
  }

  /**
   * A tombstone, so that a late call or an old request cannot bring the pipeline back.
   *
   * @param streamName present if the deletion left the connector's rows in place
   * @param lookedAt when Dataflow's jobs were first seen after no launch could land any more
   * @param clearAt when they were seen again, a while later
   */
  @JsonTypeName("deleted")
  record Deleted(
      Instant at,
      Optional<String> streamName,
      Optional<Instant> lookedAt,
      Optional<Instant> clearAt)
      implements Phase {
    public static Deleted of(Instant at, Optional<String> streamName) {
      return new Deleted(at, streamName, Optional.empty(), Optional.empty());
    }

    @Override
    public Stage stage() {
      return Stage.DELETED;
    }
  }
}
