package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.api.services.bigquery.model.TableReference;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.zetasql.Analyzer;
import com.google.zetasql.AnalyzerOptions;
import com.google.zetasql.LanguageOptions;
import com.google.zetasql.PreparedQuery;
import com.google.zetasql.SimpleCatalog;
import com.google.zetasql.SimpleColumn;
import com.google.zetasql.SimpleTable;
import com.google.zetasql.StructType;
import com.google.zetasql.TableContent;
import com.google.zetasql.Type;
import com.google.zetasql.TypeFactory;
import com.google.zetasql.ZetaSQLBuiltinFunctionOptions;
import com.google.zetasql.ZetaSQLOptions;
import com.google.zetasql.ZetaSQLType;
import dev.freshet.columns.Columns;
import dev.freshet.pipeline.backfill.Backfill;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.Snapshot;
import dev.freshet.pipeline.deadletter.ReadDeadLetters;
import dev.freshet.pipeline.format.TemplateField;
import dev.freshet.pipeline.rows.ReadRows;
import dev.freshet.pipeline.rows.RowReader;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.sink.bigquery.BigQuerySink;
import dev.freshet.pipeline.sink.bigquery.ChangelogTable;
import dev.freshet.pipeline.sink.bigquery.RowTable;
import dev.freshet.pipeline.sink.bigquery.RowTableSink;
import dev.freshet.pipeline.sink.bigquery.TypedChangelogSink;
import dev.freshet.pipeline.tabular.RowLayout;
import dev.freshet.pipeline.tabular.TypedEntries;
import dev.freshet.pipeline.verify.Repair;
import dev.freshet.pipeline.verify.Verification;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.rpc.ServiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.extensions.protobuf.ByteStringCoder;
import org.apache.beam.sdk.transforms.Create;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The BigQuery sinks, the healing of a gap and verification, through Beam's real BigQuery client.
 */
class RowTableIT {
  private static final String EVERY_TYPE =
      """
      {'tenant': {'key': 0}, 'Status': {'cell': 'd:status'}, 'raw': {'cell': 'd:status', 'type': 'bytes'}, 'total': {'cell': 'sum:n', 'type': 'int64'},
       'price': {'cell': 'd:price', 'type': 'decimal'}, 'ratio': {'cell': 'd:ratio', 'type': 'float64'}, 'paid': {'cell': 'd:paid', 'type': 'bool'},
       'at': {'cell': 'd:at', 'type': 'timestamp'}, 'details': {'cell': 'd:details', 'type': 'json'}}
      """;

  private static Workbench bench;

  private final TableName table = bench.newTable();
  private final Rows rows = bench.front.bigtable().rows(table, "default");
  private final String copy = Workbench.DATASET + "/tables/" + table.table();
  private Columns columns = Workbench.columns(EVERY_TYPE);
  private Duration staleness = Duration.ZERO;
  private String letters = bench.deadLetters();

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    bench = new Workbench(InstantSource.system(), dir);
    bench.front.bigtable().settings().setWatermarkLag(Duration.ZERO);
  }

  @AfterAll
  static void stop() throws IOException {
    bench.close();
  }

  @Test
  void aScanFillsATypedTableAndRemovesTheRowsThatWereDeleted() throws IOException {
    writeOrders("a#1", "a#2");
    rows.mutate(bytes("a#2"), List.of(Mutations.set("d", "price", bytes("twelve"))));
    backfill();

    assertThat(row("a#1"))
        .containsAllEntriesOf(
            Map.of(
                "tenant",
                "a",
                "status",
                "paid",
                "raw",
                bytes("paid"),
                "total",
                200L,
                "price",
                new BigDecimal("-12.500000000"),
                "ratio",
                0.1,
                "paid",
                true,
                "at",
                Instant.parse("1000-01-01T00:00:00Z"),
                "details",
                "{\"a\":[1,100.0],\"z\":0.1}"));
    assertThat(row("a#2"))
        .doesNotContainKey("price")
        .containsEntry(
            "row_errors",
            List.of(
                Map.of(
                    "column",
                    "price",
                    "reason",
                    "It is not a decimal number.",
                    "value",
                    bytes("twelve"))));
    assertThat(verify(Instant.now(), false).toString())
        .contains("\"matching\":2,\"inFlight\":0,\"missing\":0");

    rows.mutate(bytes("a#1"), List.of(Mutations.deleteRow()));
    backfill();

    assertThat(bench.bigQuery.rows(copy))
        .singleElement()
        .matches(row -> row.get("row_key").equals("a#2"));
    assertThat(bench.bigQuery.tableNames())
        .as("results are cleaned up")
        .noneMatch(name -> name.contains("temp"));
  }

  @Test
  void verifyTellsFaultsFromRowsInFlightAndRepairsThem() throws IOException {
    writeOrders("a#different", "a#good", "a#missing", "z#changing");
    backfill();
    bench.bigQuery.tamper(copy, Map.of("row_key", "a#missing"), true);
    bench.bigQuery.tamper(copy, Map.of("row_key", "a#extra"), false);
    Map<String, Object> altered = new HashMap<>(row("a#different"));
    altered.put("total", 201L);
    bench.bigQuery.tamper(copy, altered, false);
    Instant since = Instant.now();
    rows.mutate(bytes("z#changing"), List.of(RowHistory.increment(1)));
    // The stream drops this change, so nothing is on its way to mend the row.
    rows.mutate(bytes("a#different"), List.of(Mutations.set("private", "seen", bytes("now"))));
    bench.front.bigtable().stream(table).splitAt("m");

    assertThat(verify(since, true).toString())
        .isEqualTo(
            "{'matching':1,'inFlight':1,'missing':1,'missingKeys':['a#missing'],'extra':1,'extraKeys':['a#extra'],'different':1,'differentKeys':['a#different']}"
                .replace('\'', '"'));
    assertThat(verify(Instant.now(), false).path("matching").asInt()).isEqualTo(4);
    assertThat(bench.bigQuery.rows(copy)).hasSize(4);
  }

  @Test
  void withNoColumnsARowHasEveryCellAndOneThatIsTooLargeSaysWhatItLacks() throws IOException {
    columns = Columns.NONE;
    writeOrders("a#1");
    rows.mutate(
        ByteString.fromHex("ff"),
        List.of(
            Mutations.set("d", "small", bytes("v")),
            Mutations.set("d", "large", ByteString.copyFrom(new byte[11 << 20]))));
    backfill();

    assertThat((List<?>) row("a#1").get("cells")).hasSize(7);
    assertThat((List<?>) row("base64:/w==").get("cells")).hasSize(1);
    assertThat(row("base64:/w==").get("row_errors").toString()).contains("d:large", "too large");
    assertThat(verify(Instant.now(), false).path("matching").asInt()).isEqualTo(2);
  }

  @Test
  void aNewColumnAltersTheTableAndANewTypeIsRefused() {
    writeOrders("a#1");
    columns = Workbench.columns("{'status': {'cell': 'd:status'}}");
    backfill();
    columns =
        Workbench.columns(
            "{'status': {'cell': 'd:status'}, 'total': {'cell': 'sum:n', 'type': 'int64'}}");
    staleness = Duration.ofMinutes(90);

    backfill();

    assertThat(row("a#1")).containsEntry("total", 200L);
    assertThat(bench.bigQuery.getTable(copy).path("maxStaleness").asText())
        .isEqualTo("0-0 0 1:30:0");
    columns = Workbench.columns("{'status': {'cell': 'd:status', 'type': 'bytes'}}");
    assertThatThrownBy(this::backfill).hasMessageContaining("another name");
  }

  @Test
  void theChangelogGetsTypedValuesBesideEachEntry() {
    Change change =
        Samples.change(
            bytes("a#1"),
            Instant.parse("2027-03-01T00:00:00Z"),
            ChangeEntry.setCell("d", bytes("price"), 1000, bytes("1.5")),
            ChangeEntry.setCell("d", bytes("paid"), 1000, ByteString.fromHex("fe")));

    bench.send(
        List.of(change),
        new TypedChangelogSink(
            new TableReference()
                .setProjectId("demo-project")
                .setDatasetId("shop")
                .setTableId(table.table()),
            null,
            new ChangelogTable(Set.of(), false, Set.of(), true),
            new TypedEntries(columns),
            bench.deadLetters()));

    assertThat(bench.bigQuery.rows(copy))
        .hasSize(2)
        .allMatch(
            row ->
                row.get("commit_timestamp").equals(change.commitTime())
                    && row.containsKey("big_query_commit_timestamp"))
        .anyMatch(
            row ->
                row.get("columns")
                        .equals(Map.of("tenant", "a", "price", new BigDecimal("1.500000000")))
                    && row.get("value").equals("1.5"))
        .anyMatch(
            row ->
                row.get("entry_index").equals(1L)
                    && String.valueOf(row.get("row_errors")).contains("neither true nor false"));
  }

  @Test
  void aTypedChangelogHoldsWhatThePlainOneDoes() {
    Change change =
        Samples.change(
            ByteString.fromHex("ff00"),
            Instant.parse("2027-03-01T00:00:00.123456Z"),
            ChangeEntry.setCell("d", bytes("é"), 1000, bytes("text")),
            ChangeEntry.setCell("d", ByteString.fromHex("fe"), 2000, ByteString.fromHex("fd")),
            new ChangeEntry(
                ChangeEntry.Kind.DELETE_CELLS, "d", bytes("q"), 1000L, 3000L, null, null),
            new ChangeEntry(ChangeEntry.Kind.DELETE_FAMILY, "d", null, null, null, null, null));

    for (boolean raw : List.of(false, true)) {
      ChangelogTable changelog =
          new ChangelogTable(
              raw ? Set.copyOf(TemplateField.BYTES_COLUMNS.keySet()) : Set.of(),
              raw,
              Set.of("big_query_commit_timestamp"),
              true);
      TableReference plain =
          new TableReference()
              .setProjectId("demo-project")
              .setDatasetId("shop")
              .setTableId("plain_" + raw);
      TableReference typed = plain.clone().setTableId("typed_" + raw);
      bench.send(List.of(change), BigQuerySink.to(plain, changelog, bench.deadLetters()));
      bench.send(
          List.of(change),
          new TypedChangelogSink(
              typed, null, changelog, new TypedEntries(columns), bench.deadLetters()));

      assertThat(untypedRows(typed))
          .hasSize(4)
          .containsExactlyInAnyOrderElementsOf(untypedRows(plain));
    }
  }

  @Test
  void aRefusedUpsertOrDeleteIsALetterThatReplays() {
    for (Columns layout : List.of(columns, Columns.NONE)) {
      columns = layout;
      rows.mutate(bytes("gone"), List.of(Mutations.set("d", "status", bytes("paid"))));
      stream("gone");
      rows.mutate(bytes("gone"), List.of(Mutations.deleteRow()));
      String key = "a#" + layout.isEmpty();
      writeOrders(key);
      rows.mutate(bytes(key), List.of(Mutations.set("d", "paid", bytes("perhaps"))));

      assertThat(refusedKeys(() -> stream(key, "gone"))).containsExactlyInAnyOrder(key, "gone");
      String first = letters;
      assertThat(refusedKeys(() -> replayRows(first))).containsExactlyInAnyOrder(key, "gone");
      replayRows(letters);

      assertThat(bench.bigQuery.rows(copy))
          .extracting(row -> row.get("row_key"))
          .contains(key)
          .doesNotContain("gone");
    }
  }

  @Test
  void aScanAndARepairKeepWhatIsRefused() {
    writeOrders("gone");
    stream("gone");
    rows.mutate(bytes("gone"), List.of(Mutations.deleteRow()));
    writeOrders("a#1");

    assertThat(refusedKeys(this::backfill)).containsExactlyInAnyOrder("a#1", "gone");
    Verification repair =
        new Verification(
            scan(),
            bench.source(table),
            Instant.now(),
            true,
            bench.dir.resolve("repair.json").toString());
    assertThat(refusedKeys(() -> bench.run(pipeline -> repair.applyTo(pipeline, sink()))))
        .containsExactlyInAnyOrder("a#1", "gone");
  }

  /** Beam's own record of what each row came from slips once it has taken a row out of a batch. */
  @Test
  void eachRowHasItsOwnLetterWhenABatchIsRefusedMoreThanOnce() {
    String[] keys = IntStream.range(0, 12).mapToObj(i -> "a#" + i).toArray(String[]::new);
    writeOrders(keys);
    bench.bigQuery.setMostRowErrors(2);
    try {
      assertThat(refusedKeys(() -> stream(keys))).containsExactlyInAnyOrder(keys);
    } finally {
      bench.bigQuery.setMostRowErrors(Integer.MAX_VALUE);
    }
  }

  @Test
  void aRefusedEntryOfEitherChangelogIsALetterThatReplays() {
    ChangeEntry[] entries = {
      ChangeEntry.setCell("d", bytes("status"), 1000, ByteString.fromHex("fd")),
      ChangeEntry.setCell("sum", bytes("n"), 1000, int64(200)),
      ChangeEntry.setCell("d", bytes("price"), 1000, bytes("-12.50")),
      ChangeEntry.setCell("d", bytes("ratio"), 1000, int64(Double.doubleToLongBits(0.1))),
      ChangeEntry.setCell("d", bytes("paid"), 1000, bytes("true")),
      ChangeEntry.setCell("d", bytes("at"), 1000, int64(-1)),
      ChangeEntry.setCell("d", bytes("details"), 1000, bytes("{\"a\": [1]}")),
      new ChangeEntry(ChangeEntry.Kind.DELETE_CELLS, "d", bytes("q"), 1000L, 3000L, null, null),
      new ChangeEntry(ChangeEntry.Kind.DELETE_FAMILY, "d", null, null, null, null, null)
    };
    Change change =
        Samples.change(bytes("a#1"), Instant.parse("2027-03-01T00:00:00.123456Z"), entries);

    for (boolean typed : List.of(false, true)) {
      int before = typed ? entries.length : 0;
      List<Change> kept = refused(() -> bench.send(List.of(change), changelog(typed)));
      assertThat(kept).flatExtracting(Change::entries).containsExactlyInAnyOrder(entries);
      assertThat(kept).allMatch(letter -> letter.commitTime().equals(change.commitTime()));

      bench.run(pipeline -> pipeline.apply(read(letters)).apply(changelog(typed)));
      assertThat(bench.bigQuery.rows(copy)).hasSize(before + entries.length);
    }
  }

  /** Bigtable takes any timestamp, and BigQuery none after the year 9999. */
  @Test
  void aCellFromTheFarFutureIsALetterOfEitherChangelog() {
    ChangeEntry[] entries = {
      ChangeEntry.setCell("d", bytes("q"), 253_402_300_800_000_000L, ByteString.fromHex("fd")),
      ChangeEntry.setCell("d", bytes("q"), Long.MAX_VALUE / 1000 * 1000, bytes("text"))
    };
    Change change = Samples.change(bytes("a#1"), Instant.parse("2027-03-01T00:00:00Z"), entries);

    for (boolean typed : List.of(false, true)) {
      assertThat(lettersOf(() -> bench.send(List.of(change), changelog(typed))))
          .flatExtracting(Change::entries)
          .containsExactlyInAnyOrder(entries);
    }
  }

  /** ZetaSQL does not know max_staleness, so it checks that statement but for the option's name. */
  @Test
  void everyStatementIsGoogleSql() throws IOException {
    writeOrders("a#1");
    staleness = Duration.ofSeconds(1);
    backfill();
    staleness = Duration.ZERO;
    backfill();
    verify(Instant.now(), false);
    String path = "demo-project.shop." + table.table();
    SimpleCatalog catalog = new SimpleCatalog("catalog");
    List<SimpleColumn> schema = new ArrayList<>();
    bench
        .bigQuery
        .getTable(copy)
        .at("/schema/fields")
        .forEach(
            field -> schema.add(new SimpleColumn(path, field.get("name").asText(), typeOf(field))));
    catalog.addSimpleTable(new SimpleTable(path, schema));
    AnalyzerOptions options = new AnalyzerOptions();
    options.setLanguageOptions(new LanguageOptions().enableMaximumLanguageFeatures());
    options.getLanguageOptions().setSupportsAllStatementKinds();
    options
        .getLanguageOptions()
        .enableLanguageFeature(ZetaSQLOptions.LanguageFeature.FEATURE_INTERVAL_TYPE);
    catalog.addZetaSQLFunctions(new ZetaSQLBuiltinFunctionOptions(options.getLanguageOptions()));
    List<String> sent =
        bench.bigQuery.statements().stream()
            .filter(sql -> sql.contains(path + "`"))
            .distinct()
            .toList();

    assertThat(sent).hasSize(4);
    for (String sql : sent) {
      assertThat(Analyzer.analyzeStatement(sql, options, catalog).nodeKindString())
          .isIn("QueryStmt", "AlterTableStmt", "AlterTableSetOptionsStmt");
      if (sql.startsWith("SELECT")) {
        try (PreparedQuery query =
            PreparedQuery.builder()
                .setSql(sql)
                .setAnalyzerOptions(options)
                .setCatalog(catalog)
                .setTablesContents(Map.of(path, TableContent.create(ImmutableList.of())))
                .prepare()) {
          assertThat(query.execute(Map.of()).getTableData()).isEmpty();
        }
      }
    }
    assertThatThrownBy(
            () -> Analyzer.analyzeStatement("SELECT at FROM `" + path + "`", options, catalog))
        .as("a keyword needs its backticks")
        .hasMessageContaining("Syntax");
  }

  private static Type typeOf(JsonNode field) {
    List<StructType.StructField> fields = new ArrayList<>();
    field
        .path("fields")
        .forEach(
            inner ->
                fields.add(new StructType.StructField(inner.get("name").asText(), typeOf(inner))));
    String name = field.get("type").asText();
    return fields.isEmpty()
        ? TypeFactory.createSimpleType(
            ZetaSQLType.TypeKind.valueOf(
                "TYPE_"
                    + Map.of("INTEGER", "INT64", "FLOAT", "DOUBLE", "BOOLEAN", "BOOL")
                        .getOrDefault(name, name)))
        : TypeFactory.createArrayType(TypeFactory.createStructType(fields));
  }

  private void writeOrders(String... keys) {
    long longAgo = Instant.parse("1000-01-01T00:00:00Z").getEpochSecond() * 1_000_000;
    for (String key : keys) {
      rows.mutate(
          bytes(key),
          List.of(
              Mutations.set("d", "status", bytes("paid")),
              RowHistory.increment(200),
              Mutations.set("d", "price", bytes("-12.50")),
              Mutations.set("d", "ratio", int64(Double.doubleToLongBits(0.1))),
              Mutations.set("d", "paid", bytes("true")),
              Mutations.set("d", "at", int64(longAgo)),
              Mutations.set("d", "details", bytes("{\"z\": 0.10, \"a\": [1.0, 1e2]}"))));
    }
  }

  private static ByteString int64(long number) {
    return ByteString.copyFrom(Longs.toByteArray(number));
  }

  private Map<String, Object> row(String key) {
    return bench.bigQuery.rows(copy).stream()
        .filter(row -> row.get("row_key").equals(key))
        .findFirst()
        .orElseThrow();
  }

  private Backfill scan() {
    return new Backfill(
        new RowReader(bench.source(table), columns, ChangeFilter.parse("private", "")),
        true,
        new Snapshot("shop", table.table(), "scan", "", Instant.EPOCH),
        5_000);
  }

  private RowTableSink sink() {
    return new RowTableSink(
        new RowTable("demo-project", "shop", table.table(), new RowLayout(columns), staleness),
        letters);
  }

  private ChangeSink changelog(boolean typed) {
    TableReference name =
        new TableReference()
            .setProjectId("demo-project")
            .setDatasetId("shop")
            .setTableId(table.table());
    ChangelogTable changelog = new ChangelogTable(Set.of(), false, Set.of(), true);
    return typed
        ? new TypedChangelogSink(name, null, changelog, new TypedEntries(columns), letters)
        : BigQuerySink.to(name, changelog, letters);
  }

  /** As the stream does for rows that have changed. */
  private void stream(String... keys) {
    List<ByteString> changed = Stream.of(keys).map(ByteString::copyFromUtf8).toList();
    bench.run(
        pipeline ->
            pipeline
                .apply(Create.of(changed).withCoder(ByteStringCoder.of()))
                .apply(new ReadRows(scan().reader()))
                .apply(sink()));
  }

  private void replayRows(String from) {
    bench.run(
        pipeline -> new ReadRows(scan().reader()).of(pipeline.apply(read(from))).apply(sink()));
  }

  private static ReadDeadLetters read(String from) {
    return new ReadDeadLetters(from, "", ChangeFilter.parse("", ""));
  }

  private List<String> refusedKeys(Runnable job) {
    return refused(job).stream().map(letter -> letter.rowKey().toStringUtf8()).toList();
  }

  /** The letters of a job whose every row BigQuery refuses. */
  private List<Change> refused(Runnable job) {
    Runnable relent =
        bench
            .bigQuery
            .refusals()
            .add(copy::equals, ServiceException.Code.INVALID_ARGUMENT, "No such value");
    try {
      return lettersOf(job);
    } finally {
      relent.run();
    }
  }

  private List<Change> lettersOf(Runnable job) {
    try {
      Path folder = Files.createTempDirectory(bench.dir, "letters");
      letters = folder + "/";
      job.run();
      return Workbench.letters(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void backfill() {
    bench.run(pipeline -> Repair.heal(scan(), sink(), pipeline));
  }

  private JsonNode verify(Instant since, boolean repair) throws IOException {
    Path report = bench.dir.resolve("report.json");
    bench.run(
        pipeline ->
            new Verification(scan(), bench.source(table), since, repair, report.toString())
                .applyTo(pipeline, sink()));
    return new ObjectMapper().readTree(report.toFile());
  }

  private static List<Map<String, Object>> untypedRows(TableReference name) {
    return bench.bigQuery.rows(Workbench.DATASET + "/tables/" + name.getTableId()).stream()
        .map(
            row ->
                Maps.filterKeys(row, column -> !Set.of("columns", "row_errors").contains(column)))
        .toList();
  }
}
