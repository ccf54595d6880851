package dev.freshet.demo;

import com.google.protobuf.ByteString;
import dev.freshet.cli.sandbox.SampleRow;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Random changes to tables: at once, or at a steady rate. */
final class Loads {

  private static final int BATCH = 1_000;
  private static final int STEPS_A_SECOND = 10;

  private final Bigtable bigtable;
  private final OrderWriter orders;
  private final ScheduledExecutorService timer;
  private final Random random = new Random(1);
  private final Map<TableName, Future<?>> steady = new HashMap<>();

  Loads(Bigtable bigtable, OrderWriter orders, ScheduledExecutorService timer) {
    this.bigtable = bigtable;
    this.orders = orders;
    this.timer = timer;
  }

  void write(TableName table, int changes) {
    IntConsumer writer = writerOf(table);
    for (int left = changes; left > 0; left -= BATCH) {
      writer.accept(Math.min(left, BATCH));
    }
  }

  /** Replaces the table's rate. Zero stops it. */
  synchronized void keepWriting(TableName table, int perSecond) {
    Future<?> old =
        perSecond == 0
            ? steady.remove(table)
            : steady.put(table, repeat(writerOf(table), perSecond));
    if (old != null) {
      old.cancel(false);
    }
  }

  /** Changes one row until the result is cancelled. */
  Future<?> keepWriting(TableName table, ByteString key, int perSecond) {
    RowWriter writer = new RowWriter(bigtable, table);
    if (isTheShop(bigtable, table)) {
      writer.write(new SampleRow(key, SampleRow.of("any", Map.of("status", "placed")).cells()));
    }
    RandomChanges changes = new RandomChanges(writer, random);
    return repeat(count -> changes.write(count, key), perSecond);
  }

  private IntConsumer writerOf(TableName table) {
    return isTheShop(bigtable, table)
        ? orders::write
        : new RandomChanges(new RowWriter(bigtable, table), random)::write;
  }

  /** The built-in table, unless the user has given it families, and so a shape of their own. */
  static boolean isTheShop(Bigtable bigtable, TableName table) {
    return table.equals(DemoTables.ORDERS)
        && bigtable.getTable(table).families().equals(Set.of("cf"));
  }

  private Future<?> repeat(IntConsumer writer, int perSecond) {
    AtomicInteger owed = new AtomicInteger();
    return Repeating.every(
        Duration.ofSeconds(1).dividedBy(STEPS_A_SECOND),
        timer,
        "A write",
        () -> {
          int changes = owed.addAndGet(perSecond) / STEPS_A_SECOND;
          owed.addAndGet(-changes * STEPS_A_SECOND);
          if (changes > 0) {
            writer.accept(changes);
          }
        });
  }
}
