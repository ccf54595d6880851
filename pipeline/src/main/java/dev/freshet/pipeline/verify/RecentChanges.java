package dev.freshet.pipeline.verify;

import com.google.cloud.bigtable.common.Status;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecord;
import com.google.cloud.bigtable.data.v2.models.CloseStream;
import com.google.cloud.bigtable.data.v2.models.Range.ByteStringRange;
import com.google.cloud.bigtable.data.v2.models.ReadChangeStreamQuery;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.Changes;
import dev.freshet.pipeline.rows.SourceTable;
import dev.freshet.pipeline.rows.WorkerClock;
import dev.freshet.pipeline.tabular.RowKeys;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * The keys of the rows that have changed since a time, from the change stream. It is read only if
 * there are suspects, and after the last of them was found.
 *
 * <p>A change that the filter drops never makes the stream read its row, so it excuses nothing.
 */
final class RecentChanges
    extends PTransform<PCollection<KV<String, Finding>>, PCollection<KV<String, Boolean>>> {
  private static final long serialVersionUID = 1L;

  private final SourceTable table;
  private final ChangeFilter filter;
  private final WorkerClock clock;
  private final Instant since;

  RecentChanges(SourceTable table, ChangeFilter filter, WorkerClock clock, Instant since) {
    this.table = table;
    this.filter = filter;
    this.clock = clock;
    this.since = since;
  }

  @Override
  public PCollection<KV<String, Boolean>> expand(PCollection<KV<String, Finding>> suspects) {
    return suspects
        .apply("Count", Count.globally())
        .apply("Partitions", ParDo.of(new PartitionsFn()))
        .setCoder(SerializableCoder.of(ByteStringRange.class))
        .apply("Spread", Redistribute.arbitrarily())
        .apply("Read", ParDo.of(new ReadFn()));
  }

  private List<ByteStringRange> partitions() {
    return table.client().generateInitialChangeStreamPartitions(table.name()).stream().toList();
  }

  private final class PartitionsFn extends DoFn<Long, ByteStringRange> {
    private static final long serialVersionUID = 1L;

    @ProcessElement
    public void list(@Element Long suspects, OutputReceiver<ByteStringRange> out) {
      if (suspects > 0) {
        partitions().forEach(out::output);
      }
    }
  }

  private final class ReadFn extends DoFn<ByteStringRange, KV<String, Boolean>> {
    private static final long serialVersionUID = 1L;

    private static final int MOST_READS = 1_000;

    @ProcessElement
    public void read(@Element ByteStringRange first, OutputReceiver<KV<String, Boolean>> out)
        throws IOException {
      Instant end = clock.now().plus(WorkerClock.SKEW);
      Deque<ByteStringRange> unread = new ArrayDeque<>(List.of(first));
      for (int reads = 0; !unread.isEmpty(); reads++) {
        if (reads == MOST_READS) {
          throw new IOException("The change stream's partitions keep changing");
        }
        for (ChangeStreamRecord record :
            table
                .client()
                .readChangeStream(
                    ReadChangeStreamQuery.create(table.name())
                        .streamPartition(unread.remove())
                        .startTime(since)
                        .endTime(end)
                        .heartbeatDuration(Duration.ofSeconds(1)))) {
          if (record instanceof ChangeStreamMutation change) {
            if (!Changes.of(table.instance(), table.name(), change, filter).entries().isEmpty()) {
              out.output(KV.of(RowKeys.text(change.getRowKey()), true));
            }
          } else if (record instanceof CloseStream close
              && close.getStatus().getCode() != Status.Code.OK) {
            // It has split or merged. A key that is given twice does no harm, so each successor is
            // read whole.
            unread.addAll(
                close.getNewPartitions().isEmpty() ? partitions() : close.getNewPartitions());
          }
        }
      }
    }
  }
}
