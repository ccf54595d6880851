package dev.freshet.demo;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.freshet.api.input.Document;
import dev.freshet.api.spec.Deployment;
import dev.freshet.cli.sandbox.CellValue;
import dev.freshet.cli.sandbox.Incident;
import dev.freshet.cli.sandbox.SampleRow;
import dev.freshet.cli.sandbox.SandboxData;
import dev.freshet.cli.sandbox.SinkName;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.transport.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;

/**
 * What the subcommands of {@code freshet sandbox} do. The command has checked the form of each
 * body.
 */
final class Controls {
  private final Sandbox sandbox;
  private final UserTables tables;
  private final UserSinks sinks;
  private final Loads loads;
  private final Incidents incidents;
  private final PeopleAlerts alerts;

  Controls(
      Sandbox sandbox, List<String> kafka, OrderWriter orders, ScheduledExecutorService timer) {
    this.sandbox = sandbox;
    tables = new UserTables(sandbox.bigtable());
    sinks = new UserSinks(sandbox.services(), kafka);
    loads = new Loads(sandbox.bigtable(), orders, timer);
    incidents = new Incidents(sandbox, sinks, loads, timer);
    alerts =
        new PeopleAlerts(
            sandbox.services(),
            Deployment.parse(
                Objects.requireNonNull(sandbox.environment().get(Deployment.VARIABLE))),
            Instant.now());
    sandbox
        .services()
        .pubSub()
        .retain(topic -> !topic.equals(DemoProject.topic(DemoProject.TICKS)));
  }

  String add(JsonNode body) {
    return add(SandboxData.of(Document.of(body)));
  }

  synchronized String add(SandboxData data) {
    data.tables().forEach(tables::check);
    sinks.check(data);
    data.tables().forEach(tables::add);
    sinks.add(data);
    List<String> added = new ArrayList<>();
    data.tables()
        .forEach(
            table ->
                added.add(
                    "table "
                        + table.name()
                        + (table.rows().isEmpty()
                            ? ""
                            : ", with %d row(s) written".formatted(table.rows().size()))));
    data.topics().forEach(topic -> added.add("topic " + topic));
    data.datasets().forEach(dataset -> added.add("dataset " + dataset));
    data.buckets().forEach(bucket -> added.add("bucket gs://" + bucket));
    data.secrets()
        .forEach(
            (id, value) ->
                added.add(
                    "secret "
                        + sandbox
                            .services()
                            .secrets()
                            .add(
                                "projects/" + DemoProject.PROJECT + "/secrets/" + id,
                                ByteString.copyFromUtf8(value))));
    return added.isEmpty()
        ? "There was nothing to add."
        : added.stream().map(item -> "Ready: " + item).collect(Collectors.joining("\n"));
  }

  String write(JsonNode body) {
    TableName table = tables.find(body.path("table").asText());
    if (body.has("row")) {
      SampleRow row = SampleRow.of(body.path("row").asText(), Json.stringMap(body.path("cells")));
      RowWriter writer = new RowWriter(sandbox.bigtable(), table);
      if (row.cells().isEmpty()) {
        writer.delete(row.key());
        return "Deleted the row from %s.".formatted(UserTables.label(table));
      }
      writer.write(row);
      return "Wrote 1 change to %s.".formatted(UserTables.label(table));
    }
    int count = body.path("count").asInt();
    loads.write(table, count);
    return "Wrote %d change(s) to %s.".formatted(count, UserTables.label(table));
  }

  String load(JsonNode body) {
    Optional<TableName> given = text(body, "table").map(tables::find);
    int perSecond = body.path("perSecond").asInt();
    if (perSecond == 0) {
      given.map(List::of).orElseGet(tables::all).forEach(table -> loads.keepWriting(table, 0));
      return "The load has stopped.";
    }
    TableName table = given.orElse(DemoTables.ORDERS);
    loads.keepWriting(table, perSecond);
    return "Writing about %d change(s) a second to %s. Stop with: freshet sandbox load 0"
        .formatted(perSecond, UserTables.label(table));
  }

  SinkReader.Reading read(JsonNode body) {
    SinkName sink = sinks.find(body.path("sink").asText());
    SinkReader reader = new SinkReader(sandbox.services());
    return body.path("files").asBoolean()
        ? reader.files(sink)
        : reader.read(sink, body.path("last").asInt());
  }

  String inject(JsonNode body) {
    Incident incident = Incident.valueOf(body.path("incident").asText());
    Optional<SinkName> sink = text(body, "sink").map(sinks::find);
    if (sink.filter(name -> name.kind() == SinkName.Kind.BIGQUERY && !name.part().isEmpty())
        .isPresent()) {
      throw invalid("An incident strikes a whole dataset. Leave out the table.");
    }
    List<String> struck =
        incidents.start(
            incident,
            new Scope(
                text(body, "table").map(tables::find),
                text(body, "row").flatMap(CellValue::bytesOf),
                sink));
    return incident.effect() + (struck.isEmpty() ? "" : "\nAffected: " + String.join(", ", struck));
  }

  Map<String, List<PeopleAlerts.Open>> alerts() {
    return Map.of("alerts", alerts.open(Instant.now()));
  }

  String clear() {
    incidents.clearAll();
    return "Every lasting incident is over.";
  }

  private static Optional<String> text(JsonNode body, String name) {
    return Optional.ofNullable(body.get(name)).map(JsonNode::asText);
  }
}
