package dev.freshet.pipeline.rows;

import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gathers the keys of changed rows, and reads them in batches, each once for a burst of changes.
 *
 * <p>A row's version is the time just before its read. Commit time would not do, since a replicated
 * write can arrive after a later one. Clocks differ, so a read waits twice their skew after the
 * change was received. Otherwise:
 *
 * <ol>
 *   <li>A worker whose clock is fast reads the row, and gives it the version 10:00:00.1.
 *   <li>The row changes, and a worker whose clock is slow reads it at once, as 09:59:59.9.
 *   <li>The stale row has the higher version, for ever.
 * </ol>
 */
public final class ChangedRows {
  private static final Duration SETTLING = WorkerClock.SKEW.multipliedBy(2);

  /** How long a key waits for others to share its read. */
  private static final Duration GATHERING = Duration.ofSeconds(1);

  private static final int KEYS_IN_A_READ = 1_000;

  /** Bigtable takes 512 KB in a request to read. */
  private static final int KEY_BYTES_IN_A_READ = 400_000;

  private static final int MOST_WAITING = 50_000;

  private final RowReader reader;
  private final WorkerClock clock;

  /** When each row's last change was received, oldest first. */
  private final Map<ByteString, Instant> waiting = new LinkedHashMap<>();

  public ChangedRows(RowReader reader) {
    this.reader = reader;
    this.clock = reader.clock();
  }

  /** May give rows that were added earlier. */
  public void add(ByteString key, Consumer<Change> out) {
    Instant now = clock.now();
    waiting.remove(key);
    waiting.put(key, now);
    if (waiting.size() > MOST_WAITING
        || waiting.values().iterator().next().plus(GATHERING).isBefore(now)) {
      readOldest(out);
    }
  }

  /** Gives every row that is still waiting. */
  public void flush(Consumer<Change> out) {
    while (!waiting.isEmpty()) {
      readOldest(out);
    }
  }

  private void readOldest(Consumer<Change> out) {
    List<ByteString> keys = new ArrayList<>();
    Instant due = Instant.MIN;
    int bytes = 0;
    for (Map.Entry<ByteString, Instant> next : waiting.entrySet()) {
      bytes += next.getKey().size() + 4;
      if (keys.size() == KEYS_IN_A_READ || bytes > KEY_BYTES_IN_A_READ) {
        break;
      }
      keys.add(next.getKey());
      due = Comparators.max(due, next.getValue().plus(SETTLING));
    }
    Instant version = clock.now();
    for (; version.isBefore(due); version = clock.now()) {
      clock.sleep(Duration.between(version, due));
    }
    reader.read(keys, version, out);
    keys.forEach(waiting::remove);
  }
}
