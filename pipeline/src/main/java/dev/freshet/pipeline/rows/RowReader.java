package dev.freshet.pipeline.rows;

import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.protobuf.ByteString;
import dev.freshet.columns.Columns;
import dev.freshet.columns.RowQuery;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.Changes;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows as they now are. A read that fails throws, so it is never taken for a deleted row.
 *
 * @param clock gives the rows their versions
 */
public record RowReader(SourceTable table, Columns columns, ChangeFilter filter, WorkerClock clock)
    implements Serializable {
  private static final int LONGEST_KEY = 4096;

  public RowReader(SourceTable table, Columns columns, ChangeFilter filter) {
    this(table, columns, filter, WorkerClock.SYSTEM);
  }

  /** Asks for the cells that are needed, of no row yet. */
  public Query query() {
    return Query.create(table.id()).filter(cells().filter());
  }

  /** Gives each key's row, or that it is gone. The version is a time from before the read. */
  void read(Collection<ByteString> keys, Instant version, Consumer<Change> out) {
    Set<ByteString> missing = new LinkedHashSet<>(keys);
    // A copy may hold a key that Bigtable would refuse to look for. With no key it would send every
    // row.
    List<ByteString> possible =
        keys.stream().filter(key -> !key.isEmpty() && key.size() <= LONGEST_KEY).toList();
    if (!possible.isEmpty()) {
      Query query = query();
      possible.forEach(query::rowKey);
      for (Row row : table.client().readRows(query)) {
        stateOf(row, version, null)
            .ifPresent(
                state -> {
                  missing.remove(row.getKey());
                  out.accept(state);
                });
      }
    }
    missing.forEach(
        key -> out.accept(change(Change.Type.ROW_DELETED, key, version, List.of(), null)));
  }

  /** Empty if the filter leaves nothing of the row. */
  public Optional<Change> stateOf(Row row, Instant version, Change.@Nullable Scan scan) {
    return cells()
        .cellsOf(row)
        .map(cells -> change(Change.Type.ROW, row.getKey(), version, Changes.entries(cells), scan));
  }

  private RowQuery cells() {
    return new RowQuery(filter.selection(), columns);
  }

  private Change change(
      Change.Type type,
      ByteString key,
      Instant version,
      List<ChangeEntry> cells,
      Change.@Nullable Scan scan) {
    return filter.apply(
        new Change(
            "",
            type,
            table.instance(),
            table.name(),
            key,
            version.truncatedTo(ChronoUnit.MICROS),
            "",
            0,
            cells,
            scan,
            null));
  }
}
