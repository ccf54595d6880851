package dev.freshet.pipeline.sink.bigquery;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.protobuf.ByteString;
import dev.freshet.columns.ColumnType;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.Identity;
import dev.freshet.pipeline.deadletter.DeadLetters;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.tabular.Field;
import dev.freshet.pipeline.tabular.RowKeys;
import dev.freshet.pipeline.tabular.RowLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryIO;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryOptions;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryStorageApiInsertError;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/** Keeps a table equal to Bigtable's, by the Storage Write API's upserts and deletes. */
public final class RowTableSink extends ChangeSink {
  private static final long serialVersionUID = 1L;
  private static final String CHANGE_TYPE = "_change_type";
  private static final String SEQUENCE = "_change_sequence_number";

  private final RowTable table;
  private final String deadLetters;

  public RowTableSink(RowTable table, String deadLetters) {
    super("WriteRowTable");
    this.table = table;
    this.deadLetters = deadLetters;
  }

  @Override
  public RowTable format() {
    return table;
  }

  @Override
  public PCollection<Void> expand(PCollection<Change> rows) {
    try {
      table.prepare(rows.getPipeline().getOptions().as(BigQueryOptions.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    RowTable target = table;
    return rows.apply(
            "Upsert",
            BigQueryIO.<Change>write()
                .to(table.reference())
                .withSchema(writersSchema())
                .withFormatFunction(row -> mutationOf(row, target))
                .withMethod(BigQueryIO.Write.Method.STORAGE_API_AT_LEAST_ONCE)
                .withCreateDisposition(BigQueryIO.Write.CreateDisposition.CREATE_NEVER)
                .withWriteDisposition(BigQueryIO.Write.WriteDisposition.WRITE_APPEND))
        .getFailedStorageApiInserts()
        .apply("KeepRefused", ParDo.of(new KeepKeyFn(deadLetters)));
  }

  /**
   * The table's columns and BigQuery's two pseudocolumns, in lower case as Google's own client
   * sends them.
   *
   * <p>Beam reads a refused row back by this schema, and drops the row if it cannot. {@code
   * withRowMutationInformationFn} would add the two to each row but not to the schema. {@code
   * withFormatRecordOnFailureFunction} is no cure: when a batch is refused a second time, Beam 2.73
   * reports the wrong rows.
   */
  private TableSchema writersSchema() {
    List<TableFieldSchema> columns = new ArrayList<>(table.schema().getFields());
    columns.addAll(
        TableRows.schemaOf(
            List.of(
                Field.of(CHANGE_TYPE, ColumnType.STRING), Field.of(SEQUENCE, ColumnType.STRING))));
    return new TableSchema().setFields(columns);
  }

  /** BigQuery keeps the highest sequence number of each key, and reads it as hexadecimal. */
  private static TableRow mutationOf(Change row, RowTable table) {
    boolean exists = row.type() == Change.Type.ROW;
    return TableRows.rowOf(
            exists ? table.recordOf(row) : Map.of(RowLayout.KEY, RowKeys.text(row.rowKey())))
        .set(CHANGE_TYPE, exists ? "UPSERT" : "DELETE")
        .set(SEQUENCE, Long.toHexString(row.commitMicros()));
  }

  /** A replay reads the row again, so its key is enough. */
  private static final class KeepKeyFn extends DoFn<BigQueryStorageApiInsertError, Void> {
    private static final long serialVersionUID = 1L;

    private final DeadLetters deadLetters;

    KeepKeyFn(String deadLetters) {
      this.deadLetters = new DeadLetters(deadLetters);
    }

    @ProcessElement
    public void keep(@Element BigQueryStorageApiInsertError refusal) throws IOException {
      ByteString key = RowKeys.bytes(String.valueOf(refusal.getRow().get(RowLayout.KEY)));
      deadLetters.add(
          Identity.assign(
              new Change(
                  "", Change.Type.ROW, "", "", key, Instant.now(), "", 0, List.of(), null, null)),
          "BigQuery refused it: " + refusal.getErrorMessage());
    }

    @FinishBundle
    public void flush() throws IOException {
      deadLetters.flush();
    }
  }
}
