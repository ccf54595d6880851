package dev.freshet.cli.sandbox;

import java.util.List;

/** What can be made to go wrong in a sandbox. Those that last do so until they are cleared. */
public enum Incident {
  OUTAGE(Target.TABLE, "No one can read the change stream."),
  RETENTION_LOSS(
      Target.TABLE, "Retention is cut to 75s, in an outage that ends by itself after 90s."),
  SHORT_RETENTION(Target.TABLE, "Retention is cut to 5m."),
  STREAM_OFF(Target.TABLE, "The change stream is turned off, which discards it."),
  REPLICATION_STALL(Target.TABLE, "Watermarks stand still, though changes flow."),
  BIGTABLE_BUSY(
      Target.TABLE, "The cluster reports 95% CPU, so a stream that lags gets no more workers."),
  HOT_PARTITION(
      Target.ROW, "One row gets 40 changes a second, twice what its partition's worker can read."),
  SPLIT(Target.ROW, "A partition splits at the row."),
  MERGE(Target.ROW, "The two partitions that meet at the row merge."),
  SINK_DOWN(Target.SINK, "The sink refuses every write."),
  SINK_DENIED(Target.SINK, "Workers may not write."),
  SINK_REJECTS(Target.SINK, "A topic or dataset rejects every change."),
  STRAY_ROW(Target.SINK, "Each BigQuery copy gains a row."),
  SLOW_SINK(
      Target.SINK, "The sink takes 10 changes a second from a job, however many workers it has."),
  JOB_FAILURE(Target.JOBS, "Each active job fails, once."),
  FOREIGN_JOB(Target.JOBS, "Someone else's job supplants each stream's."),
  BATCH_FAILURE(Target.NONE, "New batch jobs fail."),
  JOB_QUOTA(Target.NONE, "The job quota is used up."),
  BAD_LAUNCH(Target.NONE, "The next launch fails. Repeat it to fail more."),
  STUCK_LAUNCH(Target.NONE, "New jobs stay queued."),
  STUCK_CANCEL(Target.NONE, "A cancelled job goes on running."),
  STUCK_DRAIN(Target.NONE, "No drain finishes."),
  BAD_REPLACEMENT(Target.NONE, "The next replacement fails Dataflow's compatibility check."),
  OPERATOR_DOWN(Target.NONE, "The tick stops. Requests and alerts still arrive."),
  REQUESTS_FAIL(Target.NONE, "No request is delivered."),
  DATAFLOW_DOWN(Target.NONE, "The operator cannot reach Dataflow."),
  READS_DENIED(Target.NONE, "The operator may not read metrics."),
  UPDATES_DENIED(Target.NONE, "The operator may not resize or stop jobs."),
  STATE_RESTORED(Target.NONE, "The state table loses the last deploy."),
  BAD_SPEC_FILE(Target.NONE, "Terraform writes an invalid spec.");

  /** What an incident can be narrowed to. */
  enum Target {
    NONE,
    TABLE,
    ROW,
    SINK,
    JOBS;

    List<String> options() {
      return switch (this) {
        case NONE -> List.of();
        case TABLE -> List.of("table");
        case ROW -> List.of("table", "row");
        case SINK -> List.of("sink");
        case JOBS -> List.of("table", "sink");
      };
    }
  }

  private final Target target;
  private final String effect;

  Incident(Target target, String effect) {
    this.target = target;
    this.effect = effect;
  }

  Target target() {
    return target;
  }

  public String effect() {
    return effect;
  }
}
