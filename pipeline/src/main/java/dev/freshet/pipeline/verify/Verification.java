package dev.freshet.pipeline.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import dev.freshet.pipeline.backfill.Backfill;
import dev.freshet.pipeline.rows.SourceTable;
import dev.freshet.pipeline.sink.bigquery.RowTableSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.Instant;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.TupleTag;

/**
 * Compares a copy with its table while writes go on, and writes a report.
 *
 * @param stream the table, through the change stream's app profile
 * @param since the copy shows every change from before this time. A row that differs and has
 *     changed since is in flight, and no fault
 * @param report the path of a file
 */
public record Verification(
    Backfill scan, SourceTable stream, Instant since, boolean repair, String report) {
  private static final TupleTag<Finding> SUSPECT = new TupleTag<>("suspect");
  private static final TupleTag<Boolean> CHANGED = new TupleTag<>("changed");

  public void applyTo(Pipeline pipeline, RowTableSink sink) {
    PCollection<KV<String, Finding>> findings =
        Comparison.ofValues(sink.format()).with(scan.scan(pipeline));
    PCollection<KV<String, Finding>> suspects =
        findings.apply("Suspects", Filter.by(row -> row.getValue() != Finding.MATCHING));
    PCollection<KV<String, Finding>> judged =
        KeyedPCollectionTuple.of(SUSPECT, suspects)
            .and(
                CHANGED,
                suspects.apply(
                    "Recent",
                    new RecentChanges(
                        stream, scan.reader().filter(), scan.reader().clock(), since)))
            .apply("JoinRecent", CoGroupByKey.create())
            .apply("Excuse", ParDo.of(new ExcuseFn()))
            .setCoder(FindingCoder.BY_KEY);
    PCollectionList.of(judged)
        .and(findings.apply("Matching", Filter.by(row -> row.getValue() == Finding.MATCHING)))
        .apply("All", Flatten.pCollections())
        .apply("Tally", Combine.globally(new Tally.Fn()))
        .apply("Report", ParDo.of(new ReportFn(report)));
    if (repair) {
      Repair.mend(
          judged,
          Set.of(Finding.MISSING, Finding.EXTRA, Finding.DIFFERENT, Finding.IN_FLIGHT),
          scan.reader(),
          sink);
    }
  }

  private static final class ExcuseFn extends DoFn<KV<String, CoGbkResult>, KV<String, Finding>> {
    private static final long serialVersionUID = 1L;

    @ProcessElement
    public void excuse(
        @Element KV<String, CoGbkResult> row, OutputReceiver<KV<String, Finding>> out) {
      for (Finding finding : row.getValue().getAll(SUSPECT)) {
        out.output(
            KV.of(
                row.getKey(),
                Iterables.isEmpty(row.getValue().getAll(CHANGED)) ? finding : Finding.IN_FLIGHT));
      }
    }
  }

  private static final class ReportFn extends DoFn<String, Void> {
    private static final long serialVersionUID = 1L;

    private final String path;

    ReportFn(String path) {
      this.path = path;
    }

    @ProcessElement
    public void write(@Element String report) throws IOException {
      try (OutputStream file =
          Channels.newOutputStream(
              FileSystems.create(FileSystems.matchNewResource(path, false), "application/json"))) {
        file.write(report.getBytes(UTF_8));
      }
    }
  }
}
