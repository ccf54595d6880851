package dev.freshet.pipeline.sink.bigquery;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableRow;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.api.services.bigquery.model.TimePartitioning;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.deadletter.DeadLetters;
import dev.freshet.pipeline.format.EntryFormat;
import dev.freshet.pipeline.format.Format;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.tabular.TypedEntries;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryIO;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** The changelog table, with each entry's typed values beside it. */
public final class TypedChangelogSink extends ChangeSink {
  private static final long serialVersionUID = 1L;

  private final transient TableReference table;
  private final transient @Nullable TimePartitioning partitioning;
  private final ChangelogTable columns;
  private final TypedEntries typed;
  private final String deadLetters;

  public TypedChangelogSink(
      TableReference table,
      @Nullable TimePartitioning partitioning,
      ChangelogTable columns,
      TypedEntries typed,
      String deadLetters) {
    super("WriteTypedChangelog");
    this.table = table;
    this.partitioning = partitioning;
    this.columns = columns;
    this.typed = typed;
    this.deadLetters = deadLetters;
  }

  @Override
  public Format format() {
    return columns.format();
  }

  @Override
  public PCollection<Void> expand(PCollection<Change> changes) {
    List<TableFieldSchema> extra = TableRows.schemaOf(typed.fields());
    ChangelogMigration.prepare(
        table, columns, extra, changes.getPipeline().getOptions().as(BigQueryOptions.class));
    BigQueryIO.Write<Change> write =
        BigQueryIO.<Change>write()
            .to(table)
            .withFormatFunction(new ToRow(columns, typed))
            .withSchema(
                new TableSchema()
                    .setFields(
                        Stream.concat(columns.schema().getFields().stream(), extra.stream())
                            .toList()))
            .withMethod(BigQueryIO.Write.Method.STORAGE_API_AT_LEAST_ONCE)
            // So that BigQuery fills in the time of arrival.
            .withDefaultMissingValueInterpretation(
                AppendRowsRequest.MissingValueInterpretation.DEFAULT_VALUE)
            .withWriteDisposition(BigQueryIO.Write.WriteDisposition.WRITE_APPEND);
    return changes
        .apply("Split", ParDo.of(new SplitFn(columns.format(), deadLetters)))
        .apply("Append", partitioning == null ? write : write.withTimePartitioning(partitioning))
        .getFailedStorageApiInserts()
        .apply("KeepRefused", ParDo.of(new KeepRefusedFn(columns, deadLetters)));
  }

  /** Gives each entry that the table can hold as a change of its own. */
  private static final class SplitFn extends DoFn<Change, Change> {
    private static final long serialVersionUID = 1L;

    private final Format format;
    private final DeadLetters deadLetters;

    SplitFn(Format format, String deadLetters) {
      this.format = format;
      this.deadLetters = new DeadLetters(deadLetters);
    }

    @ProcessElement
    public void split(@Element Change change, OutputReceiver<Change> entries) throws IOException {
      format.encode(
          change,
          BigQuerySink.EncodeFn.MAX_ROW_BYTES,
          deadLetters.beside((part, record) -> entries.output(part)));
    }

    @FinishBundle
    public void flush() throws IOException {
      deadLetters.flush();
    }
  }

  private static final class ToRow implements SerializableFunction<Change, TableRow> {
    private static final long serialVersionUID = 1L;

    private final ChangelogTable columns;
    private final EntryFormat format;
    private final TypedEntries typed;

    ToRow(ChangelogTable columns, TypedEntries typed) {
      this.columns = columns;
      this.format = columns.format();
      this.typed = typed;
    }

    @Override
    public TableRow apply(Change entry) {

      Map<String, Object> record = new HashMap<>(typed.valuesOf(entry, entry.entries().get(0)));
      format
          .valuesOf(entry)
          .forEach((field, value) -> record.put(field.snakeName(), columns.cellOf(field, value)));
      return TableRows.rowOf(record);
    }
  }
}
