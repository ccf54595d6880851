package dev.freshet.operator.policy.requests;

import dev.freshet.api.input.Format;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Gap;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.lifecycle.Removal;
import dev.freshet.operator.policy.recovery.Losses;
import dev.freshet.operator.policy.rollout.Trial;
import dev.freshet.operator.state.Attempt;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.Continuity;
import dev.freshet.operator.state.DesiredState;
import dev.freshet.operator.state.Evidence;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.KeptJobs;
import dev.freshet.operator.state.Observed;
import dev.freshet.operator.state.Operation;
import dev.freshet.operator.state.Origin;
import dev.freshet.operator.state.Outbox;
import dev.freshet.operator.state.PendingCalls;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import dev.freshet.operator.state.ReadHistory;
import dev.freshet.operator.state.Retries;
import dev.freshet.operator.state.Stamped;
import dev.freshet.operator.state.StreamState;
import dev.freshet.operator.state.Transition;
import dev.freshet.operator.state.Version;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes the record of a pipeline that has none to carry on from: a new one, a deleted one, or one
 * whose record was lost or restored.
 */
public final class Creation {
  private final Optional<PipelineRecord> earlier;
  private final Stamped<Version> wanted;
  private final Findings findings;
  private final Spec spec;
  private final Labels labels;
  private final Instant now;

  Creation(
      Optional<PipelineRecord> earlier,
      Stamped<Version> wanted,
      Findings findings,
      Labels labels,
      Instant now) {
    this.earlier = earlier;
    this.wanted = wanted;
    this.findings = findings;
    this.spec = wanted.value().spec();
    this.labels = labels;
    this.now = now;
  }

  /** Whether there is a record that a deploy only has to update. */
  public static boolean isLive(Optional<PipelineRecord> record) {
    return record
        .filter(known -> !(known.phase() instanceof Phase.Deleted) && !known.isBehind())
        .isPresent();
  }

  Verdict deploy(Instant asked) {

    Instant start =
        sameTable().isPresent() ? asked : notBeforeTheStream(asked, wanted.stamp().time());
    // A restored position still holds, since every later launch failed before it read. How far a
    // kept job has delivered is not known, so that is read again.
    Position position =
        sameTable()
            .filter(
                old -> old.isBehind() || (keptItsJob(old) && spec.source().startTime().isEmpty()))
            .map(old -> old.stream().owed())
            .or(findings.past()::position)
            .orElse(Position.exactly(start));
    PipelineRecord record =
        afterDeletion(
            create(
                earlier
                    .filter(PipelineRecord::isBehind)
                    .map(old -> old.stream().jobName())
                    .orElse(spec.name()),
                position,
                position.floor()),
            position.delivered());
    String unread =
        !record.gaps().open().isEmpty()
            ? "; the sink has gaps from the earlier pipeline of this name"
            : start.equals(asked) ? "" : ", when its change stream was switched on";
    return Verdict.accepted(
            spec.backfill().atFirstDeploy()
                ? demanding(record, Gaps.Demand.Kind.ONCE_CAUGHT_UP)
                : findings.past().position().isPresent() ? afterLoss(record) : record,
            "Pipeline %s reads %s from %s%s%s"
                .formatted(
                    spec.name(),
                    spec.source().tableName().path(),
                    position.delivered(),
                    unread,
                    Deploys.whileSuspended(record)))
        .with("path", "create");
  }

  Verdict adopt(Findings.Adoptee adoptee) {
    Job job = adoptee.job();
    Instant checkpoint = adoptee.checkpoint().position();
    Optional<Instant> start =
        job.option(SourceParameters.START)
            .flatMap(Format.TIME.parser())
            .filter(time -> !time.isAfter(checkpoint));
    Instant floor = notBeforeTheStream(start.orElse(Instant.EPOCH), checkpoint);
    Position position = Position.exactly(floor).deliveredTo(adoptee.delivered(spec));
    // With no start time to go by, only the checkpoint shows that the job has begun.
    Instant begunBy = start.filter(unused -> !job.isResumed()).orElse(checkpoint);
    PipelineRecord created =
        create(job.name(), position, position.rewound(spec.recovery().rewind()));

    PipelineRecord record =
        takeOver(
            earlier
                .filter(adoptee::carriesOn)
                .map(old -> afterInterruption(created, old.stream().owed(), checkpoint))
                .orElseGet(() -> afterDeletion(created, begunBy)),
            job,
            adoptee.streamName(),
            checkpoint,
            checkpoint);
    return Verdict.accepted(
            record,
            "Freshet takes over job %s, which reads under the name %s and is at %s%s"
                .formatted(
                    job.ref().id(),
                    adoptee.streamName(),
                    checkpoint,
                    Deploys.whileSuspended(record)))
        .with("path", "adopt");
  }

  /**
   * The order of requests and the numbering of events and jobs carry on, and so do the gaps of the
   * same table.
   */
  PipelineRecord create(String jobName, Position position, Instant began) {
    Outbox outbox =
        earlier.map(PipelineRecord::outbox).orElse(Outbox.EMPTY).after(findings.past().sequence());
    Optional<StreamState> old = sameTable().map(PipelineRecord::stream);
    ReadHistory history =
        ReadHistory.from(
                old.map(stream -> stream.history().began()).filter(began::isAfter).orElse(began),
                new Operation(now, outbox.nextSequence() - 1))
            .withWidened(
                findings.past().widened()
                    || old.filter(
                            stream ->
                                stream.history().widened() || Trial.widens(stream, wanted.value()))
                        .isPresent());
    Gaps gaps =
        new Gaps(
            List.of(),
            Gaps.Demand.NONE,
            earlier.flatMap(record -> record.gaps().scan()).map(Gaps.Scan::cancelled),
            earlier.map(record -> record.gaps().scans()).orElse(0));
    for (Gap gap :
        Stream.concat(
                sameTable().stream().flatMap(record -> record.gaps().open().stream()),
                findings.past().openGaps().stream())
            .distinct()
            .toList()) {
      gaps = gaps.add(gap);
    }
    DesiredState desired =
        earlier
            .map(record -> record.desired().withSpec(wanted))
            .orElse(DesiredState.first(wanted.value(), wanted.stamp()));
    // A spec file deploys again by itself, and must not start what a person had stopped.
    return new PipelineRecord(
        findings.past().asked().map(desired::withControlsOf).orElse(desired),
        Phase.Waiting.first(now),
        new StreamState(
            jobName,
            wanted.value(),
            position,
            history,
            Retries.NONE,
            Optional.empty(),
            earlier.map(record -> record.stream().kept()).orElse(KeptJobs.NONE)),
        gaps,
        Optional.empty(),
        Observed.NONE,
        outbox);
  }

  /** A job can read past the time for which its stream was off, and show no sign of it. */
  private PipelineRecord afterInterruption(
      PipelineRecord record, Position last, Instant checkpoint) {
    return findings
        .switchedOn()
        // The time is found to within a second, and a job may have been started at that very edge.
        .filter(first -> first.minusSeconds(1).isAfter(last.delivered()))
        .filter(first -> !first.isAfter(checkpoint))
        .map(
            first ->
                Losses.skip(
                    record,
                    last,
                    first,
                    Losses.Reason.EXPIRED,
                    "The change stream was switched off and on since Freshet last checked this job",
                    now))
        .orElse(record);
  }

  private PipelineRecord afterDeletion(PipelineRecord record, Instant start) {
    return sameTable()
        .filter(old -> old.phase() instanceof Phase.Deleted)
        .map(old -> old.stream().owed())
        .filter(last -> last.delivered().isBefore(start))
        .map(
            last ->
                Losses.skip(
                    record,
                    last,
                    start,
                    Losses.Reason.DELETED,
                    "The pipeline was deleted with changes delivered up to " + last.delivered(),
                    now))
        .orElse(record);
  }

  /**
   * The stream may have been switched off and on again since {@code unbrokenAt}, so the first check
   * goes back to it.
   */
  PipelineRecord takeOver(
      PipelineRecord record, Job job, String streamName, Instant position, Instant unbrokenAt) {
    String operation = labels.operationOf(job, spec.name()).orElse("adopted");
    Phase.Active fresh =
        Phase.Active.of(
            job.ref().id(),
            Attempt.of(operation, now),
            new Origin(Cause.ADOPTION, streamName, position, job.isResumed()),
            job.bounds().orElse(spec.workers().limits()));
    StreamState stream = record.stream();
    Optional<PendingCalls> calls =
        stream
            .kept()
            .pendingCalls()
            .filter(
                sent ->
                    sent.jobId().equals(job.ref().id())
                        && !Times.passed(Removal.LATEST_CALL, sent.at(), now));
    Phase.Active active =
        fresh
            .with(Evidence.from(Continuity.since(unbrokenAt)))
            .with(fresh.sizing().expecting(calls.map(PendingCalls::bounds).orElse(List.of())));
    PipelineRecord adopted =
        record
            .with(stream.with(stream.kept().without(operation)).with(stream.history().flowed()))
            .move(Transition.ADOPT, active);
    return calls
        .flatMap(PendingCalls::stop)
        .map(stop -> adopted.move(Transition.STOP, active.with(stop)))
        .orElse(adopted);
  }

  /** Nothing is owed from before the stream's first moment, if that came before {@code reached}. */
  Instant notBeforeTheStream(Instant floor, Instant reached) {
    return findings
        .switchedOn()
        .filter(first -> first.isAfter(floor) && !first.isAfter(reached))
        .orElse(floor);
  }

  private Optional<PipelineRecord> sameTable() {
    return earlier.filter(
        record -> record.stream().source().tableName().equals(spec.source().tableName()));
  }

  private static boolean keptItsJob(PipelineRecord tombstone) {
    return tombstone.phase().streamName().isPresent()
        && tombstone.stream().kept().pendingCalls().isPresent();
  }

  /** The lost record may have known of a gap that nothing else does. */
  PipelineRecord afterLoss(PipelineRecord record) {
    return switch (spec.recovery().backfill()) {
      case AUTO -> demanding(record, Gaps.Demand.Kind.ONCE_CAUGHT_UP);
      case ASK -> demanding(record, Gaps.Demand.Kind.AWAITS_REQUEST);
      case OFF -> record;
    };
  }

  private static PipelineRecord demanding(PipelineRecord record, Gaps.Demand.Kind kind) {
    return record.with(record.gaps().with(record.gaps().demand().as(kind)));
  }
}
