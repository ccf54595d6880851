package dev.freshet.operator.ports;

import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.TableName;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Partition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Bigtable: source tables, their change streams, and the connector's metadata about them. */
public interface ChangeStreams {
  /**
   * A table's change stream is off when it has no retention.
   *
   * @param aggregates the families that hold aggregates
   * @param keyFields those of its row key schema
   */
  record Table(
      Optional<Duration> retention,
      Set<String> families,
      Set<String> aggregates,
      List<String> keyFields) {}

  /** A profile has a cluster if it routes to a single one. */
  record AppProfile(Optional<String> cluster, boolean transactional, boolean dataBoost) {}

  Optional<Table> table(TableName name);

  /** A profile of the instance that holds {@code table}. */
  Optional<AppProfile> appProfile(TableName table, String id);

  /** Each {@code family:qualifier} in a few hundred rows of the table. No value is read. */
  Set<String> sampleColumns(Source source);

  /** Reads one current partition from a time, and returns at its first change or heartbeat. */
  void open(Source source, Instant start);

  Optional<Checkpoint> checkpoint(Source source, String streamName);

  /**
   * The partitions that are being read: as for the connector, the rows with a lock and a watermark.
   * A reader gives up its lock when its partition splits or merges, and the row can outlast that.
   */
  List<Partition> partitions(Source source, String streamName);

  /** Deletes the connector's rows for a change-stream name. */
  void forget(Source source, String streamName);
}
