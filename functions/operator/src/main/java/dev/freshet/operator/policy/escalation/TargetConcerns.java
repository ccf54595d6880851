package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.text.Durations;
import dev.freshet.operator.policy.recovery.Lateness;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;
import java.util.Optional;

/** A missed target that no other concern explains. */
final class TargetConcerns {
  private TargetConcerns() {}

  static Optional<ToDo> of(PipelineRecord record, Instant now) {
    return losesGround(record, now)
        .or(() -> frozenWithNoJob(record, now))
        .map(
            why ->
                ToDo.of(
                    Concern.MISSES_TARGET,
                    "The stream is %s behind, past its target of %s, and %s"
                        .formatted(
                            Durations.rounded(record.freshness(now)),
                            Durations.format(record.spec().freshness().target()),
                            why)));
  }

  private static Optional<String> losesGround(PipelineRecord record, Instant now) {
    boolean atMaximum =
        record
                .active()
                .filter(
                    job -> job.sizing().bounds().max() >= record.spec().workers().limits().max())
                .isPresent()
            && record.observed().scaling().condition().remedy().isEmpty();
    return Lateness.needsPerson(record, now)
        ? Optional.of(
            "is not catching up in good time. "
                + record.observed().note()
                + (atMaximum
                    ? " It may have no more workers; raise workers.max if it needs them."
                    : ""))
        : Optional.empty();
  }

  /**
   * A freeze is a person's choice, but the end of the job under it is not, and nothing starts
   * another.
   */
  private static Optional<String> frozenWithNoJob(PipelineRecord record, Instant now) {
    return record.desired().isFrozen()
            && record.desired().wantsJob()
            && record.phase() instanceof Phase.Waiting
            && record.isStale(now)
        ? Optional.of(
            "has no job, which Freshet may not start while it is frozen; send unfreeze, or suspend"
                + " to leave it so.")
        : Optional.empty();
  }
}
