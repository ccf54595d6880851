package dev.freshet.operator.policy.lifecycle;

import dev.freshet.api.event.EventType;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.decision.Action;
import dev.freshet.operator.decision.Decision;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Observed;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Replacement;
import dev.freshet.operator.state.StreamState;
import dev.freshet.operator.state.Transition;
import dev.freshet.operator.state.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Takes away what is no longer needed: a deleted pipeline, and the connector's rows for old names.
 */
public final class Removal {
  /** No invocation lives this long, so no call of its can land later. */
  public static final Duration LATEST_CALL = Duration.ofHours(2);

  private Removal() {}

  /** Whether a tombstone needs no more passes. */
  public static boolean isAtRest(PipelineRecord record) {
    return record.phase() instanceof Phase.Deleted deleted
        && deleted.clearAt().isPresent()
        && record.stream().history().retired().isEmpty()
        && !record.observed().has(Obstacle.StrayJobs.class);
  }

  /** Writes the tombstone once nothing of a deleted pipeline's is left to stop. */
  static PipelineRecord complete(PipelineRecord record, Observation seen) {
    Instant now = seen.now();
    if (record.phase() instanceof Phase.Deleted deleted) {
      return checkForLateJobs(record, deleted, seen);
    }
    // A record that is behind cannot tell which job there is to stop.
    boolean mayBeBehind = record.phase() instanceof Phase.Waiting && !seen.laterJob().isKnown();
    if (!record.desired().isDeleted() || record.wantsJob(now) || mayBeBehind) {
      return record;
    }
    StreamState stream = record.stream();
    if (record.desired().keepsJob()) {
      return isInTransit(record.phase()) ? record : release(record, now);
    }
    if (record.phase() instanceof Phase.Waiting
        && record.gaps().scan().isEmpty()
        && record.verification().flatMap(Verification::run).isEmpty()) {
      return tombstone(
          record.with(stream.with(stream.history().retiring(record.phase().streamName()))),
          Optional.empty(),
          EventDraft.of(
              EventType.DELETED,
              "The pipeline is deleted, with changes delivered up to %s."
                  .formatted(stream.position().delivered())),
          now);
    }
    return record;
  }

  /**
   * A tombstone needs passes until one has seen Dataflow's jobs after the last launch could have
   * landed. Waiting that long is not enough, since ticks may have been missed. Nor is one look: an
   * instance that was idle all that time sends its call as the ticks return, and a new job is not
   * listed at once.
   */
  private static PipelineRecord checkForLateJobs(
      PipelineRecord record, Phase.Deleted deleted, Observation seen) {
    Instant now = seen.now();
    if (deleted.clearAt().isPresent()
        || !Times.passed(LATEST_CALL, deleted.at(), now)
        || !seen.knowsEveryNamesake()) {
      return record;
    }
    Instant first = deleted.lookedAt().orElse(now);
    return record.with(
        new Phase.Deleted(
            deleted.at(),
            deleted.streamName(),
            Optional.of(first),
            Optional.of(now)
                .filter(unused -> Times.passed(record.spec().timeouts().lease(), first, now))));
  }

  /** Waits for strays to end, since one may still be writing under a retired name. */
  public static Decision forgetRetired(PipelineRecord record, Observation seen) {
    if (!seen.hasNoNamesake()) {
      return Decision.of(noteRowsKept(record, seen));
    }
    StreamState stream = record.stream();
    return new Decision(
        record.with(Obstacle.RowsKept.class, Optional.empty()),
        stream.history().retired().stream()
            .<Action>map(name -> new Action.Forget(stream.source(), name))
            .toList());
  }

  /** A stray soon ends, but someone else's job may run for ever. */
  private static PipelineRecord noteRowsKept(PipelineRecord record, Observation seen) {
    if (!(record.phase() instanceof Phase.Deleted)
        || record.stream().history().retired().isEmpty()
        || !seen.namesakes().isKnown()) {
      return record;
    }
    List<String> strays =
        record
            .observed()
            .find(Obstacle.StrayJobs.class)
            .map(Obstacle.StrayJobs::jobIds)
            .orElse(List.of());
    return record.with(
        Obstacle.RowsKept.class,
        seen.namesakes().ifKnown().orElseThrow().stream()
            .map(job -> job.ref().id())
            .filter(id -> !strays.contains(id))
            .findFirst()
            .map(Obstacle.RowsKept::new));
  }

  /** While a launch or a replacement is under way, it is open which job there is to keep. */
  private static boolean isInTransit(Phase phase) {
    return phase instanceof Phase.Launching
        || (phase instanceof Phase.Active job
            && (job.progress().state().isStarting()
                || job.progress().state() == JobState.UPDATED
                || job.replacement().filter(Replacement::validated).isPresent()));
  }

  private static PipelineRecord release(PipelineRecord record, Instant now) {
    if (!(record.phase() instanceof Phase.Active job)) {
      return tombstone(
          record,
          record.phase().streamName(),
          EventDraft.of(
              EventType.DELETED,
              "Freshet no longer manages the pipeline, which has no job, and leaves its checkpoint"
                  + " as it is."),
          now);
    }
    String reason =
        "Freshet no longer manages the pipeline, and leaves its job %s and its checkpoint as they are%s."
            .formatted(
                job.jobId(),
                job.stop().isPresent() ? "; the job had already been asked to stop" : "");
    return tombstone(
        record.with(record.stream().with(record.stream().kept().plus(job, now))),
        job.streamName(),
        EventDraft.of(EventType.DELETED, reason).with("jobId", job.jobId()),
        now);
  }

  private static PipelineRecord tombstone(
      PipelineRecord record, Optional<String> keptName, EventDraft event, Instant now) {
    return record
        .move(Transition.DELETE, Phase.Deleted.of(now, keptName))
        .with(record.desired().restarting(Optional.empty()))
        .with(Observed.NONE.noting(event.reason()))
        .announce(event, now);
  }
}
