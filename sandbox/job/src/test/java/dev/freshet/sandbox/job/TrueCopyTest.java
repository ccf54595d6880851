package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.columns.Columns;
import dev.freshet.columns.Selection;
import dev.freshet.consumer.Replica;
import dev.freshet.consumer.Store;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.ColumnHashes;
import dev.freshet.pipeline.format.Format;
import dev.freshet.pipeline.format.Formats;
import dev.freshet.pipeline.rows.ChangedRows;
import dev.freshet.pipeline.sink.bigquery.RowTable;
import dev.freshet.pipeline.sink.bigquery.RowTableSink;
import dev.freshet.pipeline.tabular.RowKeys;
import dev.freshet.pipeline.tabular.RowLayout;
import dev.freshet.sandbox.bigtable.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random histories: a copy that is kept from rows equals the table, as the sandbox itself reads it.
 */
class TrueCopyTest {
  private static final Columns TYPED =
      Workbench.columns(
          "{'n': {'cell': 'd:n', 'type': 'int64'}, 'brief': {'cell': 'd.2:n', 'type': 'int64'},"
              + " 'total': {'cell': 'sum:n', 'type': 'int64'}}");

  private static final RowHistory.TrueTime TIME = new RowHistory.TrueTime();
  private static Workbench bench;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    bench = new Workbench(TIME, dir);
    bench.front.bigtable().settings().setWatermarkLag(Duration.ZERO);
  }

  @AfterAll
  static void stop() throws IOException {
    bench.close();
  }

  /** Each filter leaves out the family private, and the last two the column d:other as well. */
  private static ChangeFilter filter(int seed) {
    Selection selection =
        List.of(
                Selection.parse("", "private", ""),
                Selection.parse("d,d.2,sum", "", ""),
                Selection.parse("", "private", "d:other"),
                Selection.parse("d:n,d.2,sum", "", ""))
            .get(seed % 4);
    return new ChangeFilter(selection, ColumnHashes.NONE, true);
  }

  @Test
  void aConsumersCopyEqualsTheTableWhateverHappened() throws IOException {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      Columns columns = random.nextBoolean() ? TYPED : Columns.NONE;
      RowHistory history = new RowHistory(bench, TIME, random, columns, filter(seed));
      history.stream(6);
      for (int gaps = random.nextInt(3); gaps > 0; gaps--) {
        history.gap();
        history.scan("failed" + gaps, true);
        history.scan("scan" + gaps, false);
        history.replay();
      }
      history.stream(random.nextInt(6));

      Replica copy = new Replica(Store.inMemory());
      for (Change row : history.arriving()) {
        // A small limit cuts some rows into pieces.
        Formats.freshet(columns)
            .encode(
                row,
                450,
                new Format.Output() {
                  @Override
                  public void accept(Change part, byte[] message) {
                    copy.accept(new String(message, UTF_8));
                  }

                  @Override
                  public void refuse(Change part, String reason) {
                    throw new AssertionError(reason);
                  }
                });
      }

      Map<ByteString, Map<String, Object>> kept = new HashMap<>();
      copy.forEach(
          row -> {
            Map<String, Object> values = new HashMap<>();
            row.cells()
                .forEach(
                    cell ->
                        values.put(
                            cell.family() + ":" + UTF_8.decode(cell.qualifier()),
                            ByteString.copyFrom(cell.value())));
            row.columns().properties().stream()
                .filter(column -> !column.getValue().isNull())
                .forEach(column -> values.put(column.getKey(), column.getValue().asLong()));
            kept.put(ByteString.copyFrom(row.key()), values);
          });
      assertThat(kept).as("seed %d", seed).isEqualTo(table(history, seed));
    }
  }

  @Test
  void aBigQueryTableEqualsTheTableInAnyOrderOfArrival() {
    for (int seed = 0; seed < 4; seed++) {
      RowHistory history = new RowHistory(bench, TIME, new Random(seed), TYPED, filter(seed));
      history.stream(40);
      history.scan("scan", true);

      bench.send(
          history.arriving(),
          new RowTableSink(
              new RowTable(
                  "demo-project",
                  "shop",
                  history.table.table(),
                  new RowLayout(TYPED),
                  Duration.ZERO),
              bench.deadLetters()));

      Map<ByteString, Map<String, Object>> kept = new HashMap<>();
      bench
          .bigQuery
          .rows(Workbench.DATASET + "/tables/" + history.table.table())
          .forEach(
              row ->
                  kept.put(
                      RowKeys.bytes((String) row.get("row_key")),
                      Maps.filterKeys(row, name -> !name.startsWith("row_"))));
      assertThat(kept).as("seed %d", seed).isNotEmpty().isEqualTo(table(history, seed));
    }
  }

  @Test
  void aBurstOfChangesToARowIsOneReadAndAFailedReadDeletesNothing() {
    RowHistory history = new RowHistory(bench, TIME, new Random(0), Columns.NONE, filter(0));
    List<Change> sent = new ArrayList<>();
    ChangedRows changed = new ChangedRows(history.reader);
    IntStream.range(0, 100).forEach(unused -> changed.add(bytes("hot"), sent::add));
    changed.flush(sent::add);
    assertThat(sent).singleElement().matches(row -> row.type() == Change.Type.ROW_DELETED);

    bench.front.bigtable().stream(history.table).disable();
    bench.front.bigtable().deleteTable(history.table);
    changed.add(bytes("hot"), sent::add);

    assertThatThrownBy(() -> changed.flush(sent::add)).hasMessageContaining("NOT_FOUND");
    assertThat(sent).hasSize(1);
  }

  private static Map<ByteString, Map<String, Object>> table(RowHistory history, int seed) {
    Map<String, String> names = Map.of("d:n", "n", "d.2:n", "brief", "sum:n", "total");
    Map<ByteString, Map<String, Object>> table = new HashMap<>();
    for (Row row : bench.front.bigtable().rows(history.table, "default").scan(ByteString.EMPTY)) {
      for (Row.Cell cell : row.cells()) {
        String name = cell.family() + ":" + cell.qualifier().toStringUtf8();
        if (!cell.family().equals("private") && !(seed % 4 >= 2 && name.equals("d:other"))) {
          Map<String, Object> values = table.computeIfAbsent(row.key(), key -> new HashMap<>());
          if (history.reader.columns().isEmpty()) {
            values.put(name, cell.value());
          } else if (names.containsKey(name) && cell.value().size() == 8) {
            values.put(names.get(name), Longs.fromByteArray(cell.value().toByteArray()));
          }
        }
      }
    }
    return table;
  }
}
