package dev.freshet.api.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.freshet.api.request.Pin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One pipeline at a glance.
 *
 * @param minWorkers with {@code maxWorkers}, the bounds last sent
 * @param nextRun when a sleeping pipeline's next job is launched
 * @param good whether the accepted spec is running or asleep, and has been healthy, sink included
 * @param toDo what a person must do
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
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
    Optional<Diagnosis> diagnosis,
    Optional<Instant> nextRun,
    Optional<Pin> pin,
    boolean frozen,
    boolean good,
    Instant deliveredUpTo,
    List<Gap> gaps,
    Optional<String> backfillJob,
    Optional<Verified> verified,
    String note,
    @JsonIgnore List<Task> toDo) {
  /**
   * @param concern the name of its entry in the runbook
   */
  public record Task(String concern, String text) {}

  @JsonProperty
  public List<String> attention() {
    return toDo.stream().map(Task::text).toList();
  }

  @JsonProperty
  public List<String> concerns() {
    return toDo.stream().map(Task::concern).toList();
  }

  /**
   * What a person may look into already, while the stream is in trouble but nobody has been called.
   */
  public Optional<String> earlyAdvice() {
    return toDo.isEmpty() && (health == Health.STALE || health == Health.UNPROVEN)
        ? diagnosis.flatMap(Diagnosis::remedy)
        : Optional.empty();
  }

  public enum State {
    WAITING,
    STARTING,
    RUNNING,
    UPGRADING,
    STOPPING,
    /** Scaled to zero until its next run. */
    SLEEPING,
    SUSPENDED,
    DELETED
  }

  /** The answer in a word; the first that applies. */
  public enum Health {
    NEEDS_ATTENTION,
    /** Suspended or deleted. */
    NOT_READING,
    STALE,
    /** Within its target, but the newest spec has not been seen to deliver. */
    UNPROVEN,
    HEALTHY
  }
}
