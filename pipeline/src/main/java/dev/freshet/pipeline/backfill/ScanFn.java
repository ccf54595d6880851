package dev.freshet.pipeline.backfill;

import com.google.cloud.bigtable.data.v2.models.Range.ByteStringRange;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.common.util.concurrent.RateLimiter;
import dev.freshet.pipeline.change.Change;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;

/**
 * Reads a lane at its rate, giving a message for each row and then the number of messages.
 *
 * <p>A read that fails has sent rows, and its retry may not find them all. So each read has an id,
 * and consumers count only the rows of those that the marker names.
 */
final class ScanFn extends DoFn<KV<Integer, Lane>, Change> {
  static final TupleTag<Change> ROWS = new TupleTag<>("rows");
  static final TupleTag<KV<String, Long>> COUNTS = new TupleTag<>("counts");

  private static final long serialVersionUID = 1L;
  private static final int LARGEST_PAGE = 1_000;

  private final Backfill backfill;

  ScanFn(Backfill backfill) {
    this.backfill = backfill;
  }

  @ProcessElement
  public void scan(@Element KV<Integer, Lane> numbered, MultiOutputReceiver out) {
    Lane lane = numbered.getValue();
    RateLimiter pace = RateLimiter.create(lane.rowsPerSecond());
    // Bigtable fills the network's buffers as fast as it can, so ask for a second's worth at most.
    int pageSize = (int) Math.min(LARGEST_PAGE, Math.ceil(lane.rowsPerSecond()));
    String read = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    long count = 0;
    for (Lane.Span span : lane.spans()) {
      ByteStringRange unread =
          ByteStringRange.unbounded().startClosed(span.start()).endOpen(span.end());
      int inPage;
      do {
        inPage = 0;
        Instant version = backfill.reader().clock().now();
        for (Row row :
            backfill
                .reader()
                .table()
                .client()
                .readRows(backfill.query().range(unread).limit(pageSize))) {
          pace.acquire();
          inPage++;
          unread.startOpen(row.getKey());
          Optional<Change> kept = backfill.messageOf(row, read, version);
          if (kept.isPresent()) {
            out.get(ROWS).output(kept.get());
            count++;
          }
        }
      } while (inPage == pageSize);
    }
    out.get(COUNTS).output(KV.of(read, count));
  }
}
