package dev.freshet.pipeline.verify;

import com.google.protobuf.ByteString;
import dev.freshet.pipeline.backfill.Backfill;
import dev.freshet.pipeline.rows.ReadRows;
import dev.freshet.pipeline.rows.RowReader;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.sink.bigquery.RowTableSink;
import dev.freshet.pipeline.tabular.RowKeys;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.protobuf.ByteStringCoder;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Mends the rows that a comparison found wrong in a copy. */
public final class Repair {
  private Repair() {}

  /**
   * A table has no consumer to act on a scan's marker, so the job itself removes the rows that the
   * scan did not see.
   */
  public static void heal(Backfill scan, RowTableSink sink, Pipeline pipeline) {
    mend(
        Comparison.ofKeys(sink.format()).with(scan.writeTo(pipeline, sink)),
        Set.of(Finding.EXTRA),
        scan.reader(),
        sink);
  }

  /**
   * Reads again the rows of some findings, and sends them as they now are. So a row that has
   * changed since the comparison comes to no harm.
   */
  static void mend(
      PCollection<KV<String, Finding>> findings,
      Set<Finding> which,
      RowReader reader,
      ChangeSink sink) {
    findings
        .apply("Wrong", Filter.by(row -> which.contains(row.getValue())))
        .apply(
            "WrongKeys",
            MapElements.into(TypeDescriptor.of(ByteString.class))
                .via(row -> RowKeys.bytes(row.getKey())))
        .setCoder(ByteStringCoder.of())
        .apply("ReadAgain", new ReadRows(reader))
        .apply("Mend", sink);
  }
}
