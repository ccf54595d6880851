package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.freshet.consumer.Replica;
import dev.freshet.consumer.Store;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.format.Format;
import dev.freshet.pipeline.format.Formats;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** From the pipeline's format to the consumer, with cells on both sides of the sink's limit. */
class LargeCellsTest {
  private static final int LIMIT = 4_000;

  @Test
  void aCopyGetsEveryCellWholeInAnyOrderAndNeverHalfOfOne() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Map<ByteString, ByteString> row = new HashMap<>();
      List<ChangeEntry> entries = new ArrayList<>();
      for (int left = 1 + random.nextInt(5); left > 0; left--) {
        ByteString qualifier = bytes("q" + random.nextInt(4));
        ByteString value = value(random);
        row.put(qualifier, value);
        entries.add(
            new ChangeEntry(ChangeEntry.Kind.SET_CELL, "cf", qualifier, 1000L, null, value, null));
      }
      boolean scanned = random.nextBoolean();
      if (scanned) {
        // A change can set a cell twice, but a row holds it once.
        entries.removeIf(entry -> !row.get(entry.qualifier()).equals(entry.value()));
      }
      List<String> messages =
          messages(
              new Change(
                  "id",
                  scanned ? Change.Type.SNAPSHOT : Change.Type.USER,
                  "shop",
                  "orders",
                  bytes("row"),
                  Instant.EPOCH,
                  "",
                  0,
                  entries,
                  scanned ? new Change.Scan("scan", "", 0, List.of()) : null,
                  null),
              LIMIT);
      messages.add(messages.get(random.nextInt(messages.size())));
      Collections.shuffle(messages, random);

      Replica replica = new Replica(Store.inMemory());
      for (String message : messages) {
        replica.accept(message);
        assertThat(cells(replica).values())
            .as("seed %d", seed)
            .allMatch(value -> entries.stream().anyMatch(entry -> value.equals(entry.value())));
      }
      assertThat(cells(replica)).as("seed %d", seed).isEqualTo(row);
    }
  }

  @Test
  void aCellOfZerosThatFitsPubSubOnlyAsBase64IsOneMessage() throws IOException {
    ByteString zeros = ByteString.copyFrom(new byte[1_700_000]);
    ChangeEntry cell =
        new ChangeEntry(ChangeEntry.Kind.SET_CELL, "cf", bytes("q"), 1000L, null, zeros, null);
    Change change = Samples.change(cell);

    assertThat(messages(change, 9_000_000)).singleElement().asString().hasSizeLessThan(2_300_000);
  }

  /** Zeros, which take six bytes each as text; or text that a cut can split; or any bytes. */
  private static ByteString value(Random random) {
    byte[] value = new byte[random.nextInt(random.nextBoolean() ? LIMIT : 5 * LIMIT)];
    int kind = random.nextInt(3);
    if (kind == 1) {
      return bytes("€".repeat(value.length / 3));
    }
    if (kind == 2) {
      random.nextBytes(value);
    }
    return ByteString.copyFrom(value);
  }

  private static List<String> messages(Change change, int limit) throws IOException {
    List<String> messages = new ArrayList<>();
    Formats.freshet()
        .encode(
            change,
            limit,
            new Format.Output() {
              @Override
              public void accept(Change part, byte[] record) {
                assertThat(record.length).isLessThanOrEqualTo(limit);
                messages.add(new String(record, UTF_8));
              }

              @Override
              public void refuse(Change part, String reason) {
                throw new AssertionError(reason);
              }
            });
    return messages;
  }

  private static Map<ByteString, ByteString> cells(Replica replica) {
    return replica.row("row".getBytes(UTF_8)).stream()
        .flatMap(row -> row.cells().stream())
        .collect(
            Collectors.toMap(
                cell -> ByteString.copyFrom(cell.qualifier()),
                cell -> ByteString.copyFrom(cell.value())));
  }
}
