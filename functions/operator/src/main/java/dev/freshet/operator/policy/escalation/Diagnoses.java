package dev.freshet.operator.policy.escalation;

import dev.freshet.api.status.Diagnosis;
import dev.freshet.operator.policy.recovery.Delivery;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;

/** The diagnosis that people are told: the controller's, checked against the rest of the record. */
public final class Diagnoses {
  private Diagnoses() {}

  public static Diagnosis of(PipelineRecord record, Phase.Active job, Instant now) {
    Diagnosis found = record.observed().scaling().condition();
    if (found == Diagnosis.REPLICATION_STALL || found == Diagnosis.SINK_DOWN) {
      if (Delivery.blamesSink(record, job, now)) {
        return Diagnosis.SINK_DOWN;
      }
      return found == Diagnosis.SINK_DOWN ? Diagnosis.UNKNOWN : found;
    }
    // The diagnosis is as old as the last pass.
    return found == Diagnosis.HEALTHY && record.isStale(now) ? Diagnosis.UNKNOWN : found;
  }
}
