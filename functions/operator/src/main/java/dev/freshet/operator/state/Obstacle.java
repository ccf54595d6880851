package dev.freshet.operator.state;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.freshet.api.event.Concern;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Something that Freshet has met in its work. A record holds at most one of each kind. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
public sealed interface Obstacle {
  /** A reading of the last pass failed. */
  @JsonTypeName("failed-reading")
  record FailedReading(String answer) implements Obstacle {}

  /** A reading failed in a way that will not pass by itself. */
  @JsonTypeName("refused-reading")
  record RefusedReading(String answer) implements Obstacle {}

  /**
   * @param during the pipeline's job at the time, with whose end the refusal stops mattering
   */
  @JsonTypeName("refused-call")
  record RefusedCall(String call, String answer, Optional<String> during) implements Obstacle {}

  /**
   * @param answer Bigtable's for a recent time; absent if the table or its change stream is gone
   */
  @JsonTypeName("unreadable-stream")
  record UnreadableStream(Optional<String> answer) implements Obstacle {}

  /** The project has too many Dataflow jobs for the stream's next one to start. */
  @JsonTypeName("job-quota")
  record JobQuota() implements Obstacle {}

  /** Jobs of operations that were given up, which are being cancelled. */
  @JsonTypeName("stray-jobs")
  record StrayJobs(List<String> jobIds) implements Obstacle {}

  /**
   * Someone else's job runs beside the pipeline's, under its name. Two launches can pass each other
   * in the queue.
   */
  @JsonTypeName("namesake")
  record Namesake(String jobId) implements Obstacle {}

  /** A deleted pipeline's connector rows stay, since someone else's job may be using them. */
  @JsonTypeName("rows-kept")
  record RowsKept(String jobId) implements Obstacle {}

  /** The pipeline is frozen, and has a step to take. */
  @JsonTypeName("step-held-back")
  record StepHeldBack() implements Obstacle {}

  /** The job misses its target, and scaling cannot help. */
  @JsonTypeName("bottleneck")
  record Bottleneck(String jobId, boolean atMaximum, String explanation) implements Obstacle {}

  /** A job had this concern about its delivery when it was last seen reading. */
  @JsonTypeName("unresolved")
  record Unresolved(String jobId, Concern concern) implements Obstacle {}

  /**
   * A filter was narrowed, and a replay of dead letters may still be running under the wider one.
   */
  @JsonTypeName("replay-may-leak")
  record ReplayMayLeak(Instant since) implements Obstacle {}

  /** The record's copy shows a deploy or a deletion that the record does not know. */
  @JsonTypeName("outdated")
  record Outdated() implements Obstacle {}

  /** The newest accepted spec failed, and was given up. It stands until the next deploy. */
  @JsonTypeName("rolled-back")
  record RolledBack(Instant at, String why) implements Obstacle {}

  /** The sink has refused changes, which wait to be replayed or discarded. */
  @JsonTypeName("dead-letters")
  record DeadLetters(int files, Instant since) implements Obstacle {
    public static final int MOST_COUNTED = 100;
  }

  /**
   * The stream has been past its target for a while, under this job or earlier ones.
   *
   * @param mark its position at the start of the present window
   * @param losing whether the last window's pace would not meet the target in good time
   */
  @JsonTypeName("missed-target")
  record MissedTarget(String jobId, Instant since, Forecast.Mark mark, boolean losing)
      implements Obstacle {}
}
