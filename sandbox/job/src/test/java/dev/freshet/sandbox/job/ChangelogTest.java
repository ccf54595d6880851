package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableRow;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.ChangeStreamOptions;
import dev.freshet.pipeline.ChangeStreamTemplate;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeCoder;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.sink.bigquery.BigQuerySink;
import dev.freshet.pipeline.template.Shape;
import dev.freshet.pipeline.template.Sinks;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryIO;
import org.apache.beam.sdk.io.gcp.testing.FakeBigQueryServices;
import org.apache.beam.sdk.io.gcp.testing.FakeDatasetService;
import org.apache.beam.sdk.io.gcp.testing.FakeJobService;
import org.apache.beam.sdk.transforms.Create;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The BigQuery sink through Beam's own, into Beam's test services. */
class ChangelogTest {
  private static final String TABLE = "changelog";
  private static final String SPEC = "--sink=bigquery";
  // This also makes the table that 0.1.0 made for a spec.
  private static final String GOOGLES_COMMAND = "--sink=";
  private static final ByteString BINARY = ByteString.fromHex("ff00");
  private static final ChangeEntry DELETE =
      new ChangeEntry(ChangeEntry.Kind.DELETE_FAMILY, "cf", null, null, null, null, null);

  @TempDir Path deadLetters;
  private FakeDatasetService datasets;
  private TablesRest tables;

  @BeforeEach
  void start() throws Exception {
    FakeDatasetService.setUp();
    datasets = new FakeDatasetService();
    datasets.createDataset("demo-project", "shop", "US", "", null);
    tables = new TablesRest(datasets);
  }

  @AfterEach
  void stop() {
    tables.close();
  }

  @Test
  void aSpecsTableTakesAnyBytes() throws Exception {
    write(SPEC, counter(127), counter(200), change(BINARY, set(BINARY, bytes("text"))));

    assertThat(letters()).isEmpty();
    assertThat(select("row_key", "row_key_bytes", "column", "column_bytes", "value", "value_bytes"))
        .containsExactlyInAnyOrder(
            tuple("row", null, "count", null, "\0\0\0\0\0\0\0\177", null),
            tuple("row", null, "count", null, null, "AAAAAAAAAMg="),
            tuple("\uFFFD/wA=", "/wA=", "\uFFFD/wA=", "/wA=", "text", null));
  }

  @Test
  void anExistingTableGainsTheColumnsOnceAndKeepsItsRows() throws Exception {
    write(GOOGLES_COMMAND, counter(127));
    assertThat(columns()).endsWith("big_query_commit_timestamp");
    write(SPEC, counter(200));
    write(SPEC, counter(201));
    // As after a rollback.
    write(GOOGLES_COMMAND, counter(1));

    assertThat(tables.patches).hasValue(1);
    assertThat(columns())
        .endsWith(
            "big_query_commit_timestamp",
            "row_key_bytes",
            "column_bytes",
            "value_bytes",
            "entry_index");
    assertThat(rows())
        .extracting(row -> row.get("value_bytes"))
        .containsExactly(null, "AAAAAAAAAMg=", "AAAAAAAAAMk=", null);
    assertThat(letters()).isEmpty();
  }

  @Test
  void aTableThatMayNotBeAlteredIsWrittenAsItIs() throws Exception {
    write(GOOGLES_COMMAND, counter(126));
    tables.mayPatch = false;
    write(SPEC, counter(127), counter(200));

    assertThat(rows()).hasSize(2);
    assertThat(letters()).extracting(Change::entries).containsExactly(counter(200).entries());
  }

  @Test
  void entriesKeepTheirOrderAndBytesThroughARefusalAndAReplay() throws Exception {
    datasets.setShouldFailRow(
        (Function<TableRow, Boolean> & Serializable) row -> row.get("value_bytes") != null);
    write(
        SPEC,
        change(
            BINARY,
            set(bytes("q"), bytes("first")),
            DELETE,
            set(BINARY, BINARY),
            set(bytes("q"), bytes("last"))));
    assertThat(rows()).hasSize(3);

    datasets.setShouldFailRow((Function<TableRow, Boolean> & Serializable) row -> false);
    write(SPEC, letters().toArray(Change[]::new));
    assertThat(
            select(
                "row_key_bytes", "entry_index", "mod_type", "column_bytes", "value", "value_bytes"))
        .containsExactlyInAnyOrder(
            tuple("/wA=", "0", "SET_CELL", null, "first", null),
            tuple("/wA=", "1", "DELETE_FAMILY", null, null, null),
            tuple("/wA=", "2", "SET_CELL", "/wA=", null, "/wA="),
            tuple("/wA=", "3", "SET_CELL", null, "last", null));
  }

  private static Change counter(long count) {
    return change(bytes("row"), set(bytes("count"), ByteString.copyFrom(Longs.toByteArray(count))));
  }

  private static ChangeEntry set(ByteString qualifier, ByteString value) {
    return new ChangeEntry(ChangeEntry.Kind.SET_CELL, "cf", qualifier, 1000L, null, value, null);
  }

  private static Change change(ByteString key, ChangeEntry... entries) {
    return Samples.change(key, Instant.parse("2027-01-02T10:00:00.123456Z"), entries);
  }

  private void write(String launch, Change... changes) throws ReflectiveOperationException {
    // Each job has JVMs of its own, but here Beam would keep the last one's tables and connections.
    Method forget = BigQueryIO.class.getDeclaredMethod("clearStaticCaches");
    forget.setAccessible(true);
    forget.invoke(null);

    ChangeStreamOptions options =
        ChangeStreamTemplate.parse(
            launch,
            "--runner=DirectRunner",
            "--project=demo-project",
            "--credentialFactoryClass=org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory",
            "--bigtableReadInstanceId=shop",
            "--bigtableReadTableId=orders",
            "--bigtableChangeStreamAppProfile=default",
            "--bigQueryDataset=shop",
            "--bigQueryChangelogTableName=" + TABLE,
            "--bigQueryEndpoint=" + tables.url(),
            "--dlqDirectory=" + deadLetters);
    var services =
        new FakeBigQueryServices()
            .withDatasetService(datasets)
            .withJobService(new FakeJobService());
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply(Create.of(List.of(changes)).withCoder(ChangeCoder.of()))
        .apply(
            ((BigQuerySink) Sinks.of(options, Shape.PLAIN_CHANGES))
                .withWrite(write -> write.withTestServices(services)));
    pipeline.run().waitUntilFinish();
  }

  private List<TableRow> rows() throws Exception {
    return datasets.getAllRows("demo-project", "shop", TABLE);
  }

  private List<Tuple> select(String... columns) throws Exception {
    return rows().stream().map(row -> tuple(Stream.of(columns).map(row::get).toArray())).toList();
  }

  private List<String> columns() throws Exception {
    return datasets
        .getTable(
            new TableReference()
                .setProjectId("demo-project")
                .setDatasetId("shop")
                .setTableId(TABLE))
        .getSchema()
        .getFields()
        .stream()
        .map(column -> column.getName())
        .toList();
  }

  private List<Change> letters() throws IOException {
    return Workbench.letters(deadLetters);
  }
}
