package dev.freshet.sandbox.bigquery;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;
import static dev.freshet.sandbox.rpc.ServiceException.notFound;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.sandbox.rpc.Refusals;
import dev.freshet.sandbox.rpc.ServiceException;
import dev.freshet.sandbox.transport.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Datasets, tables and query jobs, by their full names, such as {@code
 * projects/P/datasets/D/tables/T}. Of SQL it runs only what Freshet sends. Thread-safe.
 */
public final class BigQuery {
  static final String LOCATION = "us-central1";

  private static final String PATH = "`(?<project>[^`]+)\\.(?<dataset>\\w+)\\.(?<table>[-\\w]+)`";
  private static final Pattern SELECT =
      Pattern.compile("SELECT (?<columns>[^*]+) FROM " + PATH + "(?: AS `[\\w ]+`)?");
  private static final Pattern STALENESS =
      Pattern.compile(
          "ALTER TABLE "
              + PATH
              + " SET OPTIONS \\(max_staleness = (NULL|INTERVAL (?<seconds>\\d{1,9}) SECOND)\\)");

  /** A table's columns and rows at one moment. */
  record Contents(List<Column> columns, List<Map<String, Object>> rows) {}

  private final InstantSource clock;
  private final Set<String> datasets = new HashSet<>();
  private final Map<String, Table> tables = new TreeMap<>();
  private final List<String> statements = new ArrayList<>();
  private final Refusals refusals = new Refusals();
  private int mostRowErrors = Integer.MAX_VALUE;

  public BigQuery(InstantSource clock) {
    this.clock = clock;
  }

  public synchronized void createDataset(String name) {
    datasets.add(name);
  }

  /** Throws unless the dataset exists. */
  public synchronized void getDataset(String name) {
    if (!datasets.contains(name)) {
      throw notFound("Not found: Dataset " + name);
    }
  }

  /** Of appends, by table. INVALID_ARGUMENT is said of each row, and any other code of the call. */
  public Refusals refusals() {
    return refusals;
  }

  /** A reply then names only so many bad rows, and the writer learns of the rest as it retries. */
  public synchronized void setMostRowErrors(int most) {
    mostRowErrors = most;
  }

  synchronized int mostRowErrors() {
    return mostRowErrors;
  }

  public synchronized List<String> datasetNames() {
    return datasets.stream().sorted().toList();
  }

  public synchronized List<String> tableNames() {
    return List.copyOf(tables.keySet());
  }

  /** Every statement that was sent. */
  public synchronized List<String> statements() {
    return List.copyOf(statements);
  }

  /** Ground truth: each row, with every change applied. A timestamp is an {@link Instant}. */
  public synchronized List<Map<String, Object>> rows(String table) {
    return table(table).rows();
  }

  /** Writes as something other than the pipeline would, over whatever version the row has. */
  public synchronized void tamper(String table, Map<String, Object> row, boolean delete) {
    Instant now = clock.instant();
    table(table)
        .apply(
            List.of(
                new Table.Write(
                    row,
                    delete ? Table.Change.DELETE : Table.Change.UPSERT,
                    List.of(ChronoUnit.MICROS.between(Instant.EPOCH, now)))),
            now);
  }

  public synchronized JsonNode getTable(String name) {
    return table(name).describe();
  }

  public synchronized JsonNode createTable(JsonNode resource) {
    String name = nameOf(resource.path("tableReference"));
    getDataset(name.substring(0, name.indexOf("/tables/")));
    if (tables.putIfAbsent(name, new Table(resource)) != null) {
      throw new ServiceException(
          ServiceException.Code.ALREADY_EXISTS, "Already Exists: Table " + name);
    }
    return getTable(name);
  }

  synchronized JsonNode patchTable(String name, String etag, JsonNode patch) {
    if (!etag.isEmpty() && !etag.equals(table(name).etag())) {
      throw ServiceException.failedPrecondition("Precondition check failed.");
    }
    if (patch.has("schema")) {
      table(name).alter(Column.listOf(patch.at("/schema/fields")));
    }
    return getTable(name);
  }

  synchronized void deleteTable(String name) {
    table(name);
    tables.remove(name);
  }

  synchronized List<Column> columns(String table) {
    return table(table).columns();
  }

  synchronized Contents read(String table) {
    return new Contents(table(table).columns(), table(table).query(clock.instant()));
  }

  synchronized void append(String table, List<Table.Write> writes) {
    refusals.check(table);
    table(table).apply(writes, clock.instant());
  }

  /** Runs a query's configuration, and gives a reference to the table that it is about. */
  synchronized JsonNode run(JsonNode query, boolean dryRun) {
    String sql = query.path("query").asText();
    statements.add(sql);
    Matcher select = SELECT.matcher(sql);
    Matcher statement = select.matches() ? select : STALENESS.matcher(sql);
    if (!statement.matches() || query.path("useLegacySql").asBoolean(true)) {
      throw invalid(
          "The sandbox runs only a SELECT of named columns, and sets max_staleness, in GoogleSQL");
    }
    Table table =
        table(
            "projects/%s/datasets/%s/tables/%s"
                .formatted(
                    statement.group("project"),
                    statement.group("dataset"),
                    statement.group("table")));
    if (select.matches()) {
      List<Column> chosen =
          Stream.of(select.group("columns").split(","))
              .map(name -> name.strip().replace("`", ""))
              .map(
                  name ->
                      Column.find(table.columns(), name)
                          .orElseThrow(() -> invalid("Unrecognized name: " + name)))
              .toList();
      if (!dryRun) {
        saveResult(query.path("destinationTable"), chosen, table.query(clock.instant()));
      }
    } else if (!dryRun) {
      table.setMaxStaleness(
          Duration.ofSeconds(
              Long.parseLong(Objects.requireNonNullElse(statement.group("seconds"), "0"))));
    }
    return table.reference;
  }

  private void saveResult(
      JsonNode destination, List<Column> columns, List<Map<String, Object>> rows) {
    ObjectNode resource = Json.object().set("tableReference", destination);
    // A query's result has no required columns.
    columns.forEach(
        column ->
            resource
                .withObject("/schema")
                .withArray("fields")
                .add(column.isRequired() ? column.json().put("mode", "NULLABLE") : column.json()));
    createTable(resource);
    table(nameOf(destination))
        .apply(
            rows.stream().map(row -> new Table.Write(row, Table.Change.INSERT, List.of())).toList(),
            clock.instant());
  }

  private Table table(String name) {
    Table table = tables.get(name);
    if (table == null) {
      throw notFound("Not found: Table " + name);
    }
    return table;
  }

  private static String nameOf(JsonNode reference) {
    return "projects/%s/datasets/%s/tables/%s"
        .formatted(
            reference.path("projectId").asText(),
            reference.path("datasetId").asText(),
            reference.path("tableId").asText());
  }
}
