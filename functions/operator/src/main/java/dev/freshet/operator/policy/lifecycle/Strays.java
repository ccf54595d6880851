package dev.freshet.operator.policy.lifecycle;

import dev.freshet.api.event.EventType;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.decision.Action;
import dev.freshet.operator.decision.Decision;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.state.Blocker;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Obstacle.StrayJobs;
import dev.freshet.operator.state.Operation;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Other jobs under the pipeline's job name. One can be Freshet's own:
 *
 * <ol>
 *   <li>An invocation saves a launch, and stalls before Dataflow has the call.
 *   <li>The lease runs out, so another invocation gives that operation up and launches again.
 *   <li>The first call lands. Its job is a stray, and is cancelled.
 * </ol>
 *
 * <p>Only a job of an operation that this record began, and no longer waits for, is cancelled. Any
 * other is a person's, or shows that the record is out of date.
 */
public final class Strays {
  private final Labels labels;

  public Strays(Labels labels) {
    this.labels = labels;
  }

  public static boolean isStray(Labels labels, PipelineRecord record, Job job) {
    return job.name().equals(record.stream().jobName())
        && ownOperation(labels, record, job)
            .filter(operation -> !record.phase().operations().contains(operation))
            .flatMap(Operation::parse)
            .filter(record.stream().history().newest()::includes)
            .isPresent();
  }

  public Decision stop(PipelineRecord record, Observation seen) {
    if (seen.hasNoNamesake()) {
      return Decision.of(record.with(StrayJobs.class, Optional.empty()));
    }
    Decision decision = Decision.of(record);
    for (Job job : namesakes(seen)) {
      if (job.state() != JobState.CANCELLING && isStray(labels, record, job)) {
        decision =
            decision.then(
                next ->
                    Decision.of(
                        noteStray(next, job.ref().id(), seen.now()), new Action.Cancel(job.ref())));
      }
    }
    return decision;
  }

  /**
   * One that has only just begun to run may be a person's replacement, which is about to be
   * followed.
   */
  public PipelineRecord noteNamesake(PipelineRecord record, Observation seen) {
    if (record.active().isPresent() && !seen.namesakes().isKnown()) {
      return record;
    }
    boolean runs =
        record.active().filter(job -> job.progress().state() == JobState.RUNNING).isPresent();
    return record.with(
        Obstacle.Namesake.class,
        others(record, seen)
            .filter(
                job -> runs && Times.passed(Duration.ofMinutes(1), job.stateSince(), seen.now()))
            .findFirst()
            .map(job -> new Obstacle.Namesake(job.ref().id())));
  }

  Phase.Waiting noteNameTaken(PipelineRecord record, Phase.Waiting waiting, Observation seen) {
    Optional<Blocker> taken =
        others(record, seen).findFirst().map(job -> new Blocker.NameTaken(job.ref().id()));
    boolean freed =
        seen.namesakes().isKnown()
            && waiting.blocker().filter(Blocker.NameTaken.class::isInstance).isPresent();
    return taken.isPresent() || freed ? waiting.blockedBy(taken) : waiting;
  }

  /** The running jobs under the pipeline's name that are someone else's. */
  private Stream<Job> others(PipelineRecord record, Observation seen) {
    return namesakes(seen).stream()
        .filter(
            job ->
                record.desired().wantsJob()
                    && job.state() == JobState.RUNNING
                    && ownOperation(labels, record, job).isEmpty());
  }

  private static PipelineRecord noteStray(PipelineRecord record, String jobId, Instant now) {
    List<String> known =
        record.observed().find(StrayJobs.class).map(StrayJobs::jobIds).orElse(List.of());
    if (known.contains(jobId)) {
      return record;
    }
    String reason =
        "Job %s belongs to an operation that was given up, so it is cancelled.".formatted(jobId);
    return record
        .with(
            StrayJobs.class,
            Optional.of(new StrayJobs(Stream.concat(known.stream(), Stream.of(jobId)).toList())))
        .announce(EventDraft.of(EventType.STRAY_STOPPED, reason).with("jobId", jobId), now);
  }

  private static Optional<String> ownOperation(Labels labels, PipelineRecord record, Job job) {
    return labels
        .operationOf(job, record.name())
        .filter(operation -> !record.stream().kept().operations().contains(operation));
  }

  private static List<Job> namesakes(Observation seen) {
    return seen.namesakes().ifKnown().orElse(List.of());
  }
}
