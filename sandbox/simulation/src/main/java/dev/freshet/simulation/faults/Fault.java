package dev.freshet.simulation.faults;

/**
 * What can go wrong in a run. Each seed switches on a random subset, so that rare mixes come up.
 */
public enum Fault {
  /** Messages. */
  MESSAGE_LOST,
  MESSAGE_REPEATED,
  MESSAGE_DELAYED,
  ALERT_FOR_GONE_JOB,
  TICKS_MISSED,
  CLOCK_SKEWED,
  CLOCK_JUMPS_A_DAY,

  /** Single calls. */
  CALL_FAILS,
  CALL_THROTTLED,
  REPLY_LOST,
  DIES_BEFORE_CALL,
  DIES_AFTER_CALL,
  INTERLEAVED,
  OUTLIVES_LEASE,
  CALL_LANDS_LATE,
  PASSING_404,

  /** Monitoring. */
  METRICS_ABSENT,
  METRICS_LATE,
  METRICS_PARTIAL,

  /** Dataflow and the job. */
  LAUNCHES_QUEUE,
  LAUNCH_FAILS_LATE,
  CANCELS_HANG,
  JOB_FAILS,
  READER_BREAKS,
  CHECKPOINTS_STOP,
  INITIALIZES_TWICE,
  BAD_VERSION,
  REPLACEMENT_REFUSED,
  SINK_DOWN,
  SINK_BUFFERS,

  /** Bigtable. */
  STREAMS_DOWN,
  BIGTABLE_DOWN,
  REPLICATION_STALLS,
  RETENTION_CHANGES,
  STREAM_DISABLED,
  SPLIT_OR_MERGE,

  /** People. */
  CONSOLE_STOP,
  CONSOLE_BOUNDS,
  CONSOLE_REPLACE,
  CONSOLE_LAUNCH,
  INVALID_REQUEST,

  /** The other reading of something that Google does not document. */
  DATAFLOW_QUIRK,
  READER_FAILS_JOB,
  OTHER_REFUSAL_STATUS,
  TOKENS_SURVIVE_DISABLING
}
