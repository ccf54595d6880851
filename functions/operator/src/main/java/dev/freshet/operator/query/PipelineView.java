package dev.freshet.operator.query;

import dev.freshet.api.event.Event;
import dev.freshet.api.input.Problem;
import dev.freshet.api.request.Pin;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Status;
import dev.freshet.api.text.Text;
import dev.freshet.operator.checks.PipelineChecks;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.loop.RecordCopies;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Verification;
import dev.freshet.operator.status.Statuses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** One pipeline as it was when it was read. It keeps the record's shape from the command. */
public final class PipelineView {
  private final Pipelines pipelines;
  private final PipelineRecord record;

  PipelineView(Pipelines pipelines, PipelineRecord record) {
    this.pipelines = pipelines;
    this.record = record;
  }

  public Spec spec() {
    return record.spec();
  }

  /** The table that is being read. */
  public Source source() {
    return record.stream().source();
  }

  /** As of the operator's last look. */
  public Status status(Instant now) {
    return Statuses.of(record, now);
  }

  /**
   * Reads the checkpoint afresh: the record's is as old as the last tick, and older if the operator
   * is down.
   */
  public Status liveStatus(Instant now) {
    return Statuses.of(record, liveCheckpoint(), pipelines.store().lastTick(), now);
  }

  /** The sequence number that the next event will have. */
  public long nextSequence() {
    return record.outbox().nextSequence();
  }

  /** Oldest first, including the events that have not reached the stored history yet. */
  public List<Event> history(long afterSequence) {
    NavigableMap<Long, Event> events = new TreeMap<>();
    pipelines
        .store()
        .history(record.name(), afterSequence)
        .forEach(event -> events.put(event.sequence(), event));
    record.outbox().events().forEach(event -> events.put(event.sequence(), event));
    return events.headMap(nextSequence()).values().stream()
        .filter(event -> event.sequence() > afterSequence)
        .toList();
  }

  /** What a person should fix in the pipeline or its job. */
  public List<Problem> examine(Instant now) {
    List<Problem> findings =
        new ArrayList<>(
            new PipelineChecks(pipelines.deployment(), pipelines.cloud()).examine(record));
    Status status = liveStatus(now);
    status.toDo().forEach(task -> findings.add(Problem.at(task.concern(), task.text())));
    status
        .earlyAdvice()
        .ifPresent(
            advice ->
                findings.add(
                    Problem.at(
                        Text.of(status.diagnosis().orElseThrow()),
                        "%s To get ahead of a page, %s.".formatted(status.note(), advice))));
    return findings;
  }

  public boolean canReplay() {
    return ReplayJob.canRun(pipelines, record.desired().deployed().value());
  }

  /** Launches a job that sends the listed dead letters again, with the newest accepted spec. */
  public ReplayJob launchReplay(String list) {
    if (new RecordCopies(pipelines.deployment(), pipelines.cloud().resources()).outdates(record)) {
      throw new CloudException(
          CloudException.Status.FAILED_PRECONDITION,
          "the record is older than the last deploy; deploy the present spec, and replay again",
          null);
    }
    return ReplayJob.launch(pipelines, record.desired().deployed().value(), list);
  }

  public boolean wantsJob() {
    return record.desired().wantsJob();
  }

  public boolean isDeleteRequested() {
    return record.desired().isDeleted();
  }

  public boolean isRestartPending() {
    return record.desired().pendingRestart().isPresent();
  }

  public boolean isVerifyPending() {
    return record.verification().filter(Verification::isPending).isPresent();
  }

  /** Whether a scan is running, or has been requested and has not started. */
  public boolean isBackfillPending() {
    return record.gaps().scan().isPresent()
        || record.gaps().demand().kind() == Gaps.Demand.Kind.REQUESTED;
  }

  public boolean hasCheckpointsToRemove() {
    return !record.stream().history().retired().isEmpty();
  }

  /** Someone else's job, for as long as which a deleted pipeline's connector rows stay. */
  public Optional<String> checkpointsKeptFor() {
    return record.observed().find(Obstacle.RowsKept.class).map(Obstacle.RowsKept::jobId);
  }

  public boolean isRetentionAtRisk() {
    return record.observed().forecast().isAtRisk();
  }

  /** Whether Dataflow has taken the job's bounds, and they are the pin's if there is one. */
  public boolean hasAppliedBounds(Optional<Pin> pin) {
    return record
        .active()
        .map(Phase.Active::sizing)
        .filter(
            sizing ->
                sizing.acknowledged()
                    && pin.map(Pin::bounds).orElse(sizing.bounds()).equals(sizing.bounds()))
        .isPresent();
  }

  private Optional<Checkpoint> liveCheckpoint() {
    try {
      return record
          .active()
          .flatMap(job -> record.phase().streamName())
          .flatMap(stream -> pipelines.cloud().streams().checkpoint(source(), stream));
    } catch (CloudException unreadable) {
      return Optional.empty();
    }
  }
}
