package dev.freshet.pipeline.sink.bigquery;

import static java.util.Objects.requireNonNull;

import com.google.api.services.bigquery.model.TableRow;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.change.ColumnHashes;
import dev.freshet.pipeline.change.HashOptions;
import dev.freshet.pipeline.change.Identity;
import dev.freshet.pipeline.change.Micros;
import dev.freshet.pipeline.deadletter.DeadLetters;
import dev.freshet.pipeline.format.TemplateField;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryStorageApiInsertError;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/**
 * Turns each row that BigQuery refused back into a change, which a replay turns into the same row.
 */
final class KeepRefusedFn extends DoFn<BigQueryStorageApiInsertError, Void> {
  private static final long serialVersionUID = 1L;

  private final ChangelogTable columns;
  private final DeadLetters deadLetters;

  KeepRefusedFn(ChangelogTable columns, String deadLetters) {
    this.columns = columns;
    this.deadLetters = new DeadLetters(deadLetters);
  }

  @ProcessElement
  public void keep(@Element BigQueryStorageApiInsertError refusal, PipelineOptions options)
      throws IOException {
    deadLetters.add(
        change(refusal.getRow(), ColumnHashes.of(options.as(HashOptions.class))),
        "BigQuery refused it: " + refusal.getErrorMessage());
  }

  @FinishBundle
  public void flush() throws IOException {
    deadLetters.flush();
  }

  private Change change(TableRow row, ColumnHashes hashes) {
    var kind = ChangeEntry.Kind.valueOf(text(row, TemplateField.MOD_TYPE, ""));
    Long end = micros(row, TemplateField.TIMESTAMP_TO);
    ChangeEntry entry =
        new ChangeEntry(
            kind,
            text(row, TemplateField.COLUMN_FAMILY, ""),
            bytes(row, TemplateField.COLUMN),
            micros(
                row,
                kind == ChangeEntry.Kind.DELETE_CELLS
                    ? TemplateField.TIMESTAMP_FROM
                    : TemplateField.TIMESTAMP),
            Objects.equals(end, 0L) ? null : end,
            bytes(row, TemplateField.VALUE),
            null);
    Change change =
        Identity.assign(
            new Change(
                "",
                Boolean.parseBoolean(text(row, TemplateField.IS_GC, ""))
                    ? Change.Type.GARBAGE_COLLECTION
                    : Change.Type.USER,
                text(row, TemplateField.SOURCE_INSTANCE, ""),
                text(row, TemplateField.SOURCE_TABLE, ""),
                requireNonNull(bytes(row, TemplateField.ROW_KEY)),
                Instant.EPOCH.plus(
                    requireNonNull(micros(row, TemplateField.COMMIT_TIMESTAMP)), ChronoUnit.MICROS),
                text(row, TemplateField.SOURCE_CLUSTER, ""),
                Integer.parseInt(text(row, TemplateField.TIEBREAKER, "0")),
                List.of(hashes.markSent(entry)),
                null,
                null));
    int index = Integer.parseInt(text(row, TemplateField.ENTRY_INDEX, "0"));
    // A row does not say how many entries its mutation had.
    return index == 0
        ? change
        : change.asPart(new Change.Part(change.id(), index + 1, 0), change.entries());
  }

  private static String text(TableRow row, TemplateField field, String omitted) {
    return Objects.toString(row.get(field.snakeName()), omitted);
  }

  private @Nullable ByteString bytes(TableRow row, TemplateField field) {
    TemplateField binary = requireNonNull(TemplateField.BYTES_COLUMNS.get(field));
    TemplateField holder = row.get(binary.snakeName()) == null ? field : binary;
    if (row.get(holder.snakeName()) == null) {
      return null;
    }
    String text = text(row, holder, "");
    return columns.sqlType(holder).equals("BYTES")
        ? ByteString.copyFrom(Base64.getDecoder().decode(text))
        : ByteString.copyFromUtf8(text);
  }

  private @Nullable Long micros(TableRow row, TemplateField field) {
    String text = text(row, field, "");
    if (text.isEmpty()) {
      return null;
    }
    if (columns.sqlType(field).equals("INT64")) {
      return Long.parseLong(text);
    }
    // Beam puts a space, a T or both between the date and the time.
    return Micros.of(
        LocalDateTime.parse(text.replaceFirst("[ T]+", "T")).toInstant(ZoneOffset.UTC));
  }
}
