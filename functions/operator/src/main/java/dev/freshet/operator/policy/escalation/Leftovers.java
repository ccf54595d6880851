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
    PipelineRecord kept =
        isSettled(record) ? record.with(Unresolved.class, Optional.empty()) : record;
    return reading(kept)
        .filter(job -> Delivery.blamesSink(kept, job, now))
        .flatMap(job -> ofDelivery(kept, now).map(concern -> new Unresolved(job.jobId(), concern)))
        .map(found -> kept.with(Unresolved.class, Optional.of(found)))
        .orElse(kept);
  }

  private static boolean isSettled(PipelineRecord record) {
    return !record.desired().wantsJob() || sinkTookEverything(record) || streamWasAtFault(record);
  }

  /** Only a drain that finished leaves a name to resume. */
  private static boolean sinkTookEverything(PipelineRecord record) {
    return (record.phase() instanceof Phase.Waiting waiting && waiting.isResumable())
        || reading(record).filter(job -> job.evidence().confirmation().proven()).isPresent();
  }

  private static boolean streamWasAtFault(PipelineRecord record) {
    return record.stream().retries().margin().isPresent()
        || record
            .active()
            .flatMap(Phase.Active::stop)
            .filter(stop -> stop.by() == Stop.By.FAULT)
            .isPresent();
  }

  private static Optional<Concern> ofDelivery(PipelineRecord record, Instant now) {
    return Escalations.found(record, now).stream()
        .map(ToDo::concern)
        .filter(OF_DELIVERY::contains)
        .findFirst();
  }

  private static Optional<Phase.Active> reading(PipelineRecord record) {
    return record.active().filter(job -> job.stop().isEmpty());
  }

  static Optional<ToDo> of(PipelineRecord record) {
    return record
        .observed()
        .find(Unresolved.class)
        .filter(unused -> record.desired().wantsJob())
        .filter(last -> reading(record).filter(job -> job.jobId().equals(last.jobId())).isEmpty())
        .map(
            last ->
                ToDo.of(
                    last.concern(),
                    "Job %s had trouble delivering when it was stopped or failed, and no delivery has been confirmed since; a restart cures no sink, so check that too."
                        .formatted(last.jobId())));
  }
}
