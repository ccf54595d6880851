package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.operator.policy.recovery.Lateness;
import dev.freshet.operator.state.Obstacle;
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
        .or(() -> gainsAgain(record, now))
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
    return Lateness.needsPerson(record, now)
        ? Optional.of(
            "is not catching up in good time. "
                + record.observed().note()
                + record.active().map(job -> advice(record, job, now)).orElse(""))
        : Optional.empty();
  }

  /** A page stands until the target is met, so that a wavering pace calls no one twice. */
  private static Optional<String> gainsAgain(PipelineRecord record, Instant now) {
    Optional<String> jobId =
        record.active().filter(job -> job.stop().isEmpty()).map(Phase.Active::jobId);
    return record
        .observed()
        .find(Obstacle.MissedTarget.class)
        .filter(missed -> record.isStale(now) && jobId.equals(Optional.of(missed.jobId())))
        .filter(unused -> record.outbox().escalated().contains(Text.of(Concern.MISSES_TARGET)))
        .map(unused -> "is catching up for now; this clears once it meets that target.");
  }

  private static String advice(PipelineRecord record, Phase.Active job, Instant now) {
    Diagnosis cause = Diagnoses.of(record, job, now);
    if (cause.remedy().isPresent()) {
      return " The diagnosis is %s: %s.".formatted(Text.of(cause), cause.remedy().get());
    }
    if (record.desired().pinAt(now).isPresent()) {
      return " If it needs more workers, raise the pin or send unpin.";
    }
    return job.sizing().bounds().max() >= record.spec().workers().limits().max()
        ? " It may have no more workers; raise workers.max if it needs them."
        : "";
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
