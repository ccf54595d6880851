package dev.freshet.cli.tail;

import com.google.api.gax.grpc.GrpcCallContext;
import com.google.api.gax.rpc.ServerStream;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecord;
import com.google.cloud.bigtable.data.v2.models.Heartbeat;
import com.google.cloud.bigtable.data.v2.models.Range.ByteStringRange;
import com.google.cloud.bigtable.data.v2.models.ReadChangeStreamQuery;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.Queues;
import dev.freshet.cli.command.Failure;
import dev.freshet.google.Calls;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Reads every partition of a change stream. When one ends, as on a split or merge, all are listed
 * and opened again from the lowest watermark, and recent repeats are dropped.
 */
final class Tail implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final int REMEMBERED = 200_000;

  /** The shared client's deadline suits a function's short calls, not a long read. */
  private static final GrpcCallContext PATIENT =
      GrpcCallContext.createDefault().withTimeoutDuration(Duration.ofHours(1));

  private final BigtableDataClient client;
  private final String table;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<ChangeStreamMutation> changes = new ArrayBlockingQueue<>(1_000);
  private final Set<List<Object>> shown =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder().maximumSize(REMEMBERED).<List<Object>, Boolean>build().asMap());
  private final List<Reader> readers = new ArrayList<>();
  private Instant start;

  Tail(BigtableDataClient client, String table, Instant start) {
    this.client = client;
    this.table = table;
    this.start = start;
  }

  /**
   * What has arrived, or nothing after a short wait. May be called again after a passing failure.
   */
  List<ChangeStreamMutation> next(int most) {
    return Calls.call(
        () -> {
          if (readers.isEmpty()) {
            List<ByteStringRange> partitions =
                client.generateInitialChangeStreamPartitions(table).stream().toList();
            partitions.forEach(partition -> readers.add(new Reader(partition)));
          }
          List<ChangeStreamMutation> arrived = take(most);
          readers.stream()
              .filter(reader -> reader.ended.isDone())
              .findAny()
              .ifPresent(reader -> startOver(reader, !arrived.isEmpty()));
          return arrived.stream().filter(this::isNew).toList();
        });
  }

  private List<ChangeStreamMutation> take(int most) {
    List<ChangeStreamMutation> taken = new ArrayList<>();
    try {
      Queues.drain(changes, taken, 1, PAUSE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.ofOperation("Interrupted.");
    }
    changes.drainTo(taken, most - taken.size());
    return taken;
  }

  private boolean isNew(ChangeStreamMutation change) {
    return shown.add(
        List.of(
            change.getRowKey(),
            change.getCommitTime(),
            change.getSourceClusterId(),
            change.getTieBreaker()));
  }

  private void startOver(Reader ended, boolean holdingChange) {
    Optional<RuntimeException> failure = ended.ended.join();
    if (failure.isPresent() && holdingChange) {
      return;
    }
    start =
        readers.stream()
            .map(reader -> reader.watermark)
            .min(Comparator.naturalOrder())
            .orElse(start);
    stopReaders();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private void stopReaders() {
    readers.forEach(reader -> reader.stream.cancel());
    readers.clear();
  }

  @Override
  public void close() {
    stopReaders();
    threads.shutdownNow();
  }

  private final class Reader {
    private final ServerStream<ChangeStreamRecord> stream;
    private final CompletableFuture<Optional<RuntimeException>> ended;
    private volatile Instant watermark = start;

    Reader(ByteStringRange partition) {
      stream =
          client
              .readChangeStreamCallable()
              .call(
                  ReadChangeStreamQuery.create(table)
                      .streamPartition(partition)
                      .startTime(start)
                      .heartbeatDuration(Duration.ofSeconds(1)),
                  PATIENT);
      ended = CompletableFuture.supplyAsync(this::read, threads);
    }

    private Optional<RuntimeException> read() {
      try {
        for (ChangeStreamRecord record : stream) {
          if (record instanceof ChangeStreamMutation change) {
            changes.put(change);
            watermark = Comparators.max(watermark, change.getEstimatedLowWatermarkTime());
          } else if (record instanceof Heartbeat heartbeat) {
            watermark = Comparators.max(watermark, heartbeat.getEstimatedLowWatermarkTime());
          }
        }
      } catch (RuntimeException e) {
        return Optional.of(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      return Optional.empty();
    }
  }
}
