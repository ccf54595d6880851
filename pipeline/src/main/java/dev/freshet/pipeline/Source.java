package dev.freshet.pipeline;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.freshet.pipeline.template.Parameters.projectOrJobs;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.Selection;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.ColumnHashes;
import dev.freshet.pipeline.rows.SourceTable;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO.ExistingPipelineOptions;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO.ReadChangeStream;
import org.joda.time.Duration;

/** Configures Beam's connector, and the filter, from the template's parameters. */
final class Source {
  private Source() {}

  static ReadChangeStream of(SourceOptions options) {
    // Google's Cloud Storage template takes both, and reads only this one.
    String metadataTable = options.getBigtableMetadataTableTableId();
    boolean resume = options.getBigtableChangeStreamResume();
    checkArgument(
        !resume || !options.getBigtableChangeStreamName().isEmpty(),
        "bigtableChangeStreamResume needs the bigtableChangeStreamName to resume.");
    long timeout = options.getBigtableReadChangeStreamTimeoutMs();
    return BigtableIO.readChangeStream()
        .withProjectId(projectOrJobs(options.getBigtableReadProjectId(), options))
        .withInstanceId(options.getBigtableReadInstanceId())
        .withTableId(options.getBigtableReadTableId())
        .withAppProfileId(options.getBigtableChangeStreamAppProfile())
        .withMetadataTableInstanceId(options.getBigtableChangeStreamMetadataInstanceId())
        .withMetadataTableTableId(
            metadataTable.isEmpty()
                ? options.getBigtableChangeStreamMetadataTableTableId()
                : metadataTable)
        .withMetadataTableAppProfileId(options.getBigtableChangeStreamMetadataAppProfile())
        .withChangeStreamName(options.getBigtableChangeStreamName())
        .withStartTime(startTime(options.getBigtableChangeStreamStartTimestamp()))
        .withReadChangeStreamTimeout(
            Duration.millis(timeout > 0 ? timeout : SourceOptions.DEFAULT_TIMEOUT_MS))
        .withExistingPipelineOptions(
            resume
                ? ExistingPipelineOptions.RESUME_OR_FAIL
                : ExistingPipelineOptions.FAIL_IF_EXISTS);
  }

  static Charset charset(SourceOptions options) {
    String name = options.getBigtableChangeStreamCharset();
    try {
      return name.isBlank() ? UTF_8 : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "bigtableChangeStreamCharset names no charset: " + name, e);
    }
  }

  static ChangeFilter filter(SourceOptions options) {
    // Columns are matched as UTF-8, and field names are written in it.
    String names =
        "ASCII "
            + options.getBigtableChangeStreamIgnoreColumns()
            + options.getBigtableChangeStreamOnly()
            + options.getBigtableChangeStreamHashColumns();
    checkArgument(
        new String(names.getBytes(UTF_8), charset(options)).equals(names),
        "bigtableChangeStreamCharset must read ASCII and the filters' columns as UTF-8 does.");
    return new ChangeFilter(
        Selection.parse(
            options.getBigtableChangeStreamOnly(),
            options.getBigtableChangeStreamIgnoreColumnFamilies(),
            options.getBigtableChangeStreamIgnoreColumns()),
        ColumnHashes.of(options),
        !options.getBigtableChangeStreamIgnoreGarbageCollection());
  }

  static SourceTable table(SourceOptions options, String appProfile) {
    return SourceTable.of(
        projectOrJobs(options.getBigtableReadProjectId(), options),
        options.getBigtableReadInstanceId(),
        options.getBigtableReadTableId(),
        appProfile);
  }

  private static org.joda.time.Instant startTime(String text) {
    Instant start =
        text.isEmpty() ? Instant.now() : time("bigtableChangeStreamStartTimestamp", text);
    return org.joda.time.Instant.ofEpochMilli(start.toEpochMilli());
  }

  static Instant time(String parameter, String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          parameter + " must look like 2027-01-02T10:00:00Z, not \"" + text + "\".", e);
    }
  }
}
