package dev.freshet.api.status;

import java.util.Optional;

/** Why a stream is as fresh or as stale as it is. */
public enum Diagnosis {
  STARTING,
  HEALTHY,
  /** Behind, with no need yet for more workers. */
  BEHIND,
  TOO_FEW_WORKERS,
  REPLICATION_STALL,
  /** No reader moves, or what was read is held, as when the sink takes nothing. */
  SINK_DOWN,
  SLOW_SINK,
  HOT_PARTITION,
  TOO_FEW_PARTITIONS,
  BIGTABLE_BUSY,
  UNKNOWN;

  /**
   * What a person can do about it. Empty for one that Freshet deals with, or that names no cause.
   */
  public Optional<String> remedy() {
    return switch (this) {
      case SINK_DOWN -> Optional.of("check the sink, and the workers' access to it");
      case SLOW_SINK -> Optional.of("more workers cannot help, so check the sink and its quota");
      case HOT_PARTITION -> Optional.of("spread the writes over more row keys");
      case TOO_FEW_PARTITIONS ->
          Optional.of(
              "check that the sink keeps up, use faster workers, or do less for each change");
      case BIGTABLE_BUSY ->
          Optional.of(
              "add nodes to Bigtable, spread a hot node's row keys, or raise"
                  + " scaling.bigtableCpuLimit");
      // A sink that has just gone down looks like a stall at first.
      case REPLICATION_STALL, STARTING, HEALTHY, BEHIND, TOO_FEW_WORKERS, UNKNOWN ->
          Optional.empty();
    };
  }
}
