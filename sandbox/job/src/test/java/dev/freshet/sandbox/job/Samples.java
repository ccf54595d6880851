package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;

import com.google.protobuf.ByteString;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeEntry;
import java.time.Instant;
import java.util.List;

/** Changes to the table orders, for tests that need no stream. */
final class Samples {
  private Samples() {}

  static Change change(ChangeEntry... entries) {
    return change(bytes("row"), Instant.EPOCH, entries);
  }

  static Change change(ByteString key, Instant commitTime, ChangeEntry... entries) {
    return new Change(
        "id",
        Change.Type.USER,
        "shop",
        "orders",
        key,
        commitTime,
        "c1",
        0,
        List.of(entries),
        null,
        null);
  }
}
