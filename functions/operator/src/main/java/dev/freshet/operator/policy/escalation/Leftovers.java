package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.operator.policy.recovery.Delivery;
import dev.freshet.operator.state.Obstacle.Unresolved;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Stop;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A restart cures no sink. So a concern that points to the sink outlasts its job, until another job
 * has delivered. Otherwise the alert would close for as long as it takes to find the same fault
 * again.
 */
public final class Leftovers {
  private static final Set<Concern> OF_DELIVERY =
      Set.of(Concern.STALLED, Concern.SINK_FAILS, Concern.UNCONFIRMED, Concern.BOTTLENECK);

  private Leftovers() {}

  /** Notes the concern before the job is stopped, since a stop ends the readings behind it. */
  public static PipelineRecord note(PipelineRecord record, Instant now) {
    Optional<Phase.Active> reading = record.active().filter(job -> job.stop().isEmpty());
    // A drain finishes only if the sink takes everything.
    boolean settled =
        !record.desired().wantsJob()
            || (record.phase() instanceof Phase.Waiting waiting && waiting.isResumable())
            // A fault in the stream explains the trouble.
            || record
                .active()
                .flatMap(Phase.Active::stop)
                .filter(stop -> stop.by() == Stop.By.FAULT)
                .isPresent()
            || record.stream().retries().margin().isPresent()
            || reading.filter(job -> job.evidence().confirmation().proven()).isPresent();
    PipelineRecord kept = settled ? record.with(Unresolved.class, Optional.empty()) : record;
    return reading
        .filter(job -> Delivery.blamesSink(kept, job))
        .flatMap(
            job ->
                Escalations.found(kept, now).stream()
                    .map(ToDo::concern)
                    .filter(OF_DELIVERY::contains)
                    .findFirst()
                    .map(
                        concern ->
                            kept.with(
                                Unresolved.class,
                                Optional.of(new Unresolved(job.jobId(), concern)))))
        .orElse(kept);
  }

  static Optional<ToDo> of(PipelineRecord record) {
    return record
        .observed()
        .find(Unresolved.class)
        .filter(unused -> record.desired().wantsJob())
        .filter(
            last ->
                record
                    .active()
                    .filter(job -> job.jobId().equals(last.jobId()) && job.stop().isEmpty())
                    .isEmpty())
        .map(
            last ->
                ToDo.of(
                    last.concern(),
                    "Job %s had trouble delivering when it was stopped or failed, and no delivery has been confirmed since; a restart cures no sink, so check that too."
                        .formatted(last.jobId())));
  }
}
