package dev.freshet.operator.state;

import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.Workers;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.time.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What the scaling controller carries from one pass to the next. Its size is fixed. Load is counted
 * in workers, and a time at the epoch means never.
 *
 * @param load the last estimate of what arrives
 * @param bounds the controller's own; absent until it first moves them
 * @param idleWorkerSeconds what a smaller fleet would have saved since it became possible
 */
public record ScalingMemory(
    Diagnosis condition,
    double load,
    Optional<Bounds> bounds,
    Change change,
    double idleWorkerSeconds,
    Track track,
    Optional<Limit> limit,
    Habits habits) {

  public static final ScalingMemory NONE =
      new ScalingMemory(
          Diagnosis.STARTING,
          0,
          Optional.empty(),
          Change.NONE,
          0,
          Track.NONE,
          Optional.empty(),
          Habits.NONE);

  /**
   * The last move of the bounds.
   *
   * @param workers those that were known to be at work then
   * @param refusedAt when Dataflow last refused a minimum
   * @param recent a count of moves, in which older ones fade
   */
  public record Change(Instant at, int workers, Instant refusedAt, double recent) {
    public static final Change NONE = new Change(Instant.EPOCH, 0, Instant.EPOCH, 0);

    /** For a week after a refusal, the minimum is raised to twice the fleet at most. */
    public boolean isWary(Instant now) {
      return !Times.passed(Duration.ofDays(7), refusedAt, now);
    }
  }

  /** A position of the stream, and the workers that are known to have read up to it. */
  public record Mark(Instant at, Instant position, int workers) {}

  /**
   * How the job has moved.
   *
   * @param marks the last few positions that differed, newest first
   * @param tokens a fingerprint of the partitions' tokens; zero if they were not read
   * @param readerBehindAt when the checkpoint was last not known to be fresh
   * @param backlogFrom the start of the last backlog that workers were moving through
   * @param freshAt when the stream was last within its target
   */
  public record Track(
      Instant seenAt,
      List<Mark> marks,
      int tokens,
      Instant readerBehindAt,
      Instant backlogFrom,
      Instant backlogTo,
      Instant freshAt) {
    public static final Track NONE =
        new Track(
            Instant.EPOCH,
            List.of(),
            0,
            Instant.EPOCH,
            Instant.EPOCH,
            Instant.EPOCH,
            Instant.EPOCH);
  }

  /**
   * Added workers were seen not to help.
   *
   * @param partitions their number, if that is the limit; absent for a sink
   */
  public record Limit(Optional<Integer> partitions) {
    /** One for each partition, and a tenth more because work is never shared out evenly. */
    public int usefulWorkers() {
      return partitions.map(count -> (int) Math.ceil(1.1 * count)).orElse(Workers.CEILING);
    }
  }

  /**
   * What has been learnt of a stream, which outlasts its jobs.
   *
   * @param at the time of the last sample that went into it
   * @param normalLag in seconds, with no backlog
   * @param fullCpu the CPU use of a worker that can do no more
   * @param lead the seconds from raising the minimum until the workers are at work
   * @param swing how far the load usually is from {@code recentLoad}, leaving out rare bursts
   * @param recentError the same over a longer time, with the bursts
   * @param usualError likewise, from {@code usualLoad}
   */
  public record Habits(
      Instant at,
      Optional<Double> normalLag,
      double idleCpu,
      Optional<Double> fullCpu,
      Optional<Double> lead,
      double recentLoad,
      double usualLoad,
      double swing,
      double recentError,
      double usualError) {
    public static final Habits NONE =
        new Habits(
            Instant.EPOCH,
            Optional.empty(),
            0.05,
            Optional.empty(),
            Optional.empty(),
            0,
            0,
            0,
            0,
            0);
  }

  /** For while the job does not read, so that an old diagnosis is not shown as the present one. */
  public ScalingMemory undiagnosed() {
    return condition == Diagnosis.STARTING
        ? this
        : new ScalingMemory(Diagnosis.UNKNOWN, load, bounds, change, 0, track, limit, habits);
  }

  /** Notes that Dataflow turned a minimum down. */
  public ScalingMemory refused(Instant now) {
    Change wary = new Change(change.at(), change.workers(), now, change.recent());
    return new ScalingMemory(
        condition, load, bounds, wary, idleWorkerSeconds, track, limit, habits);
  }
}
