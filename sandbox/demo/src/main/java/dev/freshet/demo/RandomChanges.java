package dev.freshet.demo;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.google.protobuf.ByteString;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Changes a table's rows at random. A new value is one that the same column has in some row, and no
 * key is made up, so typed columns still decode.
 */
final class RandomChanges {
  private final RowWriter writer;
  private final List<ByteString> keys;
  private final List<Row.Cell> cells;
  private final Set<String> aggregates = new HashSet<>();
  private final Random random;

  RandomChanges(RowWriter writer, Random random) {
    this.writer = writer;
    this.random = random;
    List<Row> rows = writer.rows().scan(ByteString.EMPTY);
    if (rows.isEmpty()) {
      throw invalid(
          "%s has no rows to take keys and values from. Write one first."
              .formatted(UserTables.label(writer.table())));
    }
    keys = rows.stream().map(Row::key).toList();
    cells = rows.stream().flatMap(row -> row.cells().stream()).toList();
    writer
        .families()
        .forEach(
            (name, family) -> {
              if (RowWriter.isAggregate(family)) {
                aggregates.add(name);
              }
            });
  }

  void write(int changes) {
    for (int i = 0; i < changes; i++) {
      change(any(keys));
    }
  }

  void write(int changes, ByteString key) {
    for (int i = 0; i < changes; i++) {
      change(key);
    }
  }

  private void change(ByteString key) {
    Row.Cell cell = any(cells);
    if (aggregates.contains(cell.family())) {
      writer
          .rows()
          .mutate(key, List.of(RowWriter.addToAggregate(cell.family(), cell.qualifier(), 1)));
      return;
    }
    // The older versions go, or a long load would fill the memory.

    writer
        .rows()
        .mutate(
            key,
            List.of(
                Mutations.deleteColumn(cell.family(), cell.qualifier()),
                Mutations.set(cell.family(), cell.qualifier(), cell.value())));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
