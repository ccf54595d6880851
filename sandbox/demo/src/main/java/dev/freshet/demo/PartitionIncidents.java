package dev.freshet.demo;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.jobs.jvm.Bottleneck;
import dev.freshet.sandbox.rpc.ServiceException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;

/**
 * Incidents at one row of a table, by default the middle one. Each gives the row that it struck.
 */
final class PartitionIncidents {
  private static final ByteString MIDDLE_ORDER = ByteString.copyFromUtf8("order#200");
  private static final int ONE_WORKERS_RATE = 20;

  private final Sandbox sandbox;
  private final Bigtable bigtable;
  private final Loads loads;
  private final Endings endings;
  private final Map<TableName, ByteString> lastSplit = new HashMap<>();

  PartitionIncidents(Sandbox sandbox, Loads loads, Endings endings) {
    this.sandbox = sandbox;
    this.bigtable = sandbox.bigtable();
    this.loads = loads;
    this.endings = endings;
  }

  ByteString split(TableName table, Optional<ByteString> row) {
    ByteString key = row.orElseGet(() -> middleOf(table));
    if (startsPartition(table, key)) {
      throw ServiceException.failedPrecondition(
          "A partition starts at %s already. Give another --row, or inject merge first."
              .formatted(TextFormat.escapeBytes(key)));
    }
    bigtable.stream(table).splitAt(key);
    lastSplit.put(table, key);
    return key;
  }

  ByteString merge(TableName table, Optional<ByteString> row) {
    ByteString key =
        row.or(() -> Optional.ofNullable(lastSplit.get(table)))
            .filter(start -> startsPartition(table, start))
            .orElseThrow(
                () ->
                    ServiceException.failedPrecondition(
                        "No two partitions meet there. Give the --row of a split, or inject split"
                            + " first."));
    bigtable.stream(table).mergeAt(key);
    return key;
  }

  /** Bigtable gives a busy row a partition of its own, and merges it again once it is quiet. */
  ByteString heat(TableName table, Optional<ByteString> row) {
    ByteString key = row.orElseGet(() -> middleOf(table));
    Future<?> writing = loads.keepWriting(table, key, 2 * ONE_WORKERS_RATE);
    endings.add(() -> writing.cancel(false));
    endings.add(
        sandbox
            .jobs()
            .limit(
                new Bottleneck(
                    job -> UserTables.isReadBy(table, job.parameters()),
                    key::equals,
                    ONE_WORKERS_RATE)));
    for (ByteString edge : List.of(key, key.concat(ByteString.copyFrom(new byte[1])))) {
      if (!startsPartition(table, edge)) {
        bigtable.stream(table).splitAt(edge);
        endings.add(
            () -> {
              if (startsPartition(table, edge)) {
                bigtable.stream(table).mergeAt(edge);
              }
            });
      }
    }
    return key;
  }

  private ByteString middleOf(TableName table) {
    if (Loads.isTheShop(bigtable, table)) {
      return MIDDLE_ORDER;
    }
    List<Row> rows = bigtable.rows(table, "default").scan(ByteString.EMPTY);
    if (rows.isEmpty()) {
      throw invalid("%s has no rows. Write one first.".formatted(UserTables.label(table)));
    }
    return rows.get(rows.size() / 2).key();
  }

  private boolean startsPartition(TableName table, ByteString key) {
    return bigtable.stream(table).partitions().stream()
        .anyMatch(range -> range.start().equals(key));
  }
}
