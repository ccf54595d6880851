package dev.freshet.pipeline.rows;

import com.google.protobuf.ByteString;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeCoder;
import java.util.Objects;
import org.apache.beam.sdk.extensions.protobuf.ByteStringCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys of rows that have changed into those rows' present states. It holds none once a
 * bundle has ended, so a read that fails holds the stream back.
 */
public final class ReadRows extends PTransform<PCollection<ByteString>, PCollection<Change>> {
  private static final long serialVersionUID = 1L;

  private final RowReader reader;

  public ReadRows(RowReader reader) {
    super("ReadRows");
    this.reader = reader;
  }

  /** The same for the rows that some changes are about. */
  public PCollection<Change> of(PCollection<Change> changes) {
    return changes
        .apply("RowKeys", MapElements.into(TypeDescriptor.of(ByteString.class)).via(Change::rowKey))
        .setCoder(ByteStringCoder.of())
        .apply(this);
  }

  @Override
  public PCollection<Change> expand(PCollection<ByteString> keys) {
    return keys.apply("Read", ParDo.of(new ReadFn(reader))).setCoder(ChangeCoder.of());
  }

  private static final class ReadFn extends DoFn<ByteString, Change> {
    private static final long serialVersionUID = 1L;

    private final RowReader reader;

    private transient @Nullable ChangedRows rows;

    ReadFn(RowReader reader) {
      this.reader = reader;
    }

    @StartBundle
    public void start() {
      rows = new ChangedRows(reader);
    }

    @ProcessElement
    public void gather(@Element ByteString key, OutputReceiver<Change> out) {
      Objects.requireNonNull(rows).add(key, out::output);
    }

    /** At the event time that the connector gives every change. */
    @FinishBundle
    public void finish(FinishBundleContext out) {
      Objects.requireNonNull(rows)
          .flush(row -> out.output(row, org.joda.time.Instant.EPOCH, GlobalWindow.INSTANCE));
    }
  }
}
