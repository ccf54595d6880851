package dev.freshet.cli.requests;

import dev.freshet.api.status.Status;
import dev.freshet.operator.query.PipelineView;

/** What a command waits for once its request is accepted. */
public enum Goal {
  ANSWER,
  GOOD,
  RUNNING,
  RESTARTED,
  SUSPENDED,
  DELETED,
  SIZED,
  BACKFILLED,
  BACKFILL_OVER,
  VERIFIED;

  boolean isReached(PipelineView pipeline, Status status) {
    boolean running = status.state() == Status.State.RUNNING;
    return switch (this) {
      case ANSWER -> true;
      case GOOD -> status.good();
      case RUNNING -> running || status.state() == Status.State.SLEEPING;
      case RESTARTED -> running && !pipeline.isRestartPending();
      case SUSPENDED -> status.state() == Status.State.SUSPENDED;
      case DELETED ->
          status.state() == Status.State.DELETED
              && (!pipeline.hasCheckpointsToRemove() || pipeline.checkpointsKeptFor().isPresent());
      case SIZED ->
          running
              ? pipeline.hasAppliedBounds(status.pin())
              : status.pin().isEmpty() || status.state() != Status.State.STARTING;
      case VERIFIED -> !pipeline.isVerifyPending();
      case BACKFILLED, BACKFILL_OVER -> !pipeline.isBackfillPending();
    };
  }

  boolean needsJob() {
    return this == GOOD || this == RUNNING || this == RESTARTED;
  }
}
