package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;

import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.Value;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.Range;
import com.google.cloud.bigtable.data.v2.models.ReadChangeStreamQuery;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.columns.Columns;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.Changes;
import dev.freshet.pipeline.change.Snapshot;
import dev.freshet.pipeline.rows.ChangedRows;
import dev.freshet.pipeline.rows.RowReader;
import dev.freshet.pipeline.rows.WorkerClock;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.bigtable.TableName;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Random writes to a table in the sandbox, and what workers with skewed clocks make of them: the
 * shipped steps, through Bigtable's client, on a clock that the test moves.
 */
final class RowHistory {
  static final class TrueTime implements InstantSource {
    volatile Instant now = Instant.parse("2027-03-01T00:00:00Z");

    @Override
    public Instant instant() {
      return now;
    }
  }

  private static final List<ByteString> KEYS =
      List.of(
          bytes("a#1"), bytes("a#2"), bytes("b#1"), bytes("base64:b"), ByteString.fromHex("ff00"));

  /** In the order in which they were made. */
  final List<Change> sent = new ArrayList<>();

  final TableName table;
  final RowReader reader;
  private final Workbench bench;
  private final TrueTime time;
  private final Random random;
  private final Rows rows;
  private final Instant began;
  private Instant readUpTo;

  RowHistory(Workbench bench, TrueTime time, Random random, Columns columns, ChangeFilter filter) {
    this.bench = bench;
    this.time = time;
    this.random = random;
    table = bench.newTable();
    reader = new RowReader(bench.source(table), columns, filter);
    rows = bench.front.bigtable().rows(table, "default");
    began = time.now;
    readUpTo = began;
  }

  /** Writes in bursts, each of which one worker then reads, now and then from an earlier time. */
  void stream(int bursts) {
    for (int left = bursts; left > 0; left--) {
      write(1 + random.nextInt(4));
      deliver(random.nextInt(8) == 0 ? readUpTo.minusMillis(random.nextInt(2_000)) : readUpTo);
    }
  }

  /** Writes that the stream never sees. */
  void gap() {
    write(random.nextInt(12));
    pass(1_000);
    readUpTo = time.now;
  }

  /** Scans while the stream goes on. One that fails sends no marker. */
  void scan(String id, boolean fails) {
    Snapshot snapshot =
        new Snapshot(
            "shop", table.table(), id, "", worker().now().minus(WorkerClock.SKEW.multipliedBy(2)));
    long count = 0;
    for (ByteString key : KEYS) {
      stream(random.nextInt(2));
      Instant version = worker().now();
      for (Row row : reader.table().client().readRows(reader.query().rowKey(key))) {
        Optional<Change> found = reader.stateOf(row, version, snapshot.foundBy("read"));
        found.ifPresent(sent::add);
        count += found.stream().count();
      }
    }
    if (!fails) {
      sent.add(snapshot.end(Map.of("read", count)));
    }
  }

  /** As a replay of a dead letter does. */
  void replay() {
    read(List.of(KEYS.get(random.nextInt(KEYS.size()))));
  }

  /** With duplicates, in any order. */
  List<Change> arriving() {
    List<Change> arriving = new ArrayList<>(sent);
    sent.stream().filter(unused -> random.nextInt(4) == 0).forEach(arriving::add);
    Collections.shuffle(arriving, random);
    return arriving;
  }

  private void deliver(Instant from) {
    List<ByteString> keys = new ArrayList<>();
    pass(1);
    for (var record :
        reader
            .table()
            .client()
            .readChangeStream(
                ReadChangeStreamQuery.create(table.table())
                    .streamPartition(Range.ByteStringRange.create("", ""))
                    .startTime(from.isBefore(began) ? began : from)
                    .endTime(time.now.minusNanos(1_000)))) {
      if (record instanceof ChangeStreamMutation change
          && !Changes.of("shop", table.table(), change, reader.filter()).entries().isEmpty()) {
        keys.add(change.getRowKey());
      }
    }
    readUpTo = time.now;
    read(keys);
  }

  private void read(List<ByteString> keys) {
    ChangedRows changed =
        new ChangedRows(new RowReader(reader.table(), reader.columns(), reader.filter(), worker()));
    keys.forEach(key -> changed.add(key, sent::add));
    changed.flush(sent::add);
  }

  private WorkerClock worker() {
    Duration offset = random.nextBoolean() ? WorkerClock.SKEW : WorkerClock.SKEW.negated();
    return new WorkerClock() {
      @Override
      public Instant now() {
        return time.now.plus(offset);
      }

      @Override
      public void sleep(Duration length) {
        time.now = time.now.plus(length);
      }
    };
  }

  private void write(int count) {
    for (int left = count; left > 0; left--) {
      pass(1 + random.nextInt(20));
      ByteString key = KEYS.get(random.nextInt(KEYS.size()));
      ByteString value =
          random.nextInt(5) == 0
              ? bytes("no number")
              : ByteString.copyFrom(Longs.toByteArray(random.nextInt(1_000)));
      Mutation set =
          Mutations.set(
              List.of("d", "d", "d.2", "private").get(random.nextInt(4)),
              random.nextBoolean() ? "n" : "other",
              value);
      switch (random.nextInt(10)) {
        case 0, 1 -> rows.mutate(key, List.of(Mutations.deleteRow()));
        case 2 -> rows.mutate(key, List.of(Mutations.deleteColumn("d", "n")));
        case 3 -> rows.mutate(key, List.of(increment(random.nextInt(200))));
        case 4 -> rows.replicate(key, List.of(set), time.now.minusSeconds(1 + random.nextInt(60)));
        case 5 -> bench.front.bigtable().collectGarbage(table);
        default -> rows.mutate(key, List.of(set));
      }
    }
  }

  private void pass(long millis) {
    time.now = time.now.plusMillis(millis);
  }

  static Mutation increment(long amount) {
    Mutation.Builder add = Mutation.newBuilder();
    add.getAddToCellBuilder()
        .setFamilyName("sum")
        .setColumnQualifier(Value.newBuilder().setRawValue(bytes("n")))
        .setTimestamp(Value.newBuilder().setRawTimestampMicros(0))
        .setInput(Value.newBuilder().setIntValue(amount));
    return add.build();
  }
}
