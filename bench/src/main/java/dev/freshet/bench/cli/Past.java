package dev.freshet.bench.cli;

import static com.google.protobuf.ByteString.copyFromUtf8;

import com.google.bigtable.v2.Mutation;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.status.Gauge;
import dev.freshet.operator.stored.RecordFormat;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.monitoring.Point;
import dev.freshet.sandbox.monitoring.Series;
import dev.freshet.sandbox.monitoring.SeriesKey;
import dev.freshet.sandbox.project.DemoProject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts into a sandbox what months of use would have left there. */
record Past(Sandbox sandbox, Inputs inputs) {
  private static final String PIPELINE = "orders";

  /** As many as init and doctor sample. */
  private static final int WIDE_ROWS = 300;

  void addTables() {
    TableName wide = new TableName(DemoProject.PROJECT, DemoProject.INSTANCE, "wide");
    sandbox.bigtable().createTable(wide, Set.of("cf"));
    sandbox.bigtable().stream(wide).enable(Duration.ofDays(1));
  }

  void addChanges() {
    fill(DemoProject.ORDERS_TABLE, inputs.changes(), 5);
    fill("wide", WIDE_ROWS, inputs.columns());
    for (int i = 0; i < inputs.changes(); i++) {
      sandbox
          .services()
          .pubSub()
          .publish(
              DemoProject.topic(DemoProject.ORDERS_CHANGES), "{\"rowKey\":\"order#" + i + "\"}");
    }
  }

  private void fill(String table, int rows, int columns) {
    Rows into =
        sandbox
            .bigtable()
            .rows(new TableName(DemoProject.PROJECT, DemoProject.INSTANCE, table), "default");
    List<Mutation> cells =
        IntStream.range(0, columns)
            .mapToObj(i -> Mutations.set("cf", "c" + i, ByteString.copyFrom(Longs.toByteArray(i))))
            .toList();
    for (int row = 0; row < rows; row++) {
      into.mutate(copyFromUtf8("order#" + row), cells);
    }
  }

  /** Copies the record of orders under other names. */
  void addFleet(StateStore store) {
    String record = RecordFormat.write(store.load(PIPELINE).orElseThrow().record());
    for (int i = store.loadAll().size(); i < inputs.pipelines(); i++) {
      String name = PIPELINE + "-" + i;
      store.save(
          RecordFormat.read(
              name, record.replace("\"name\":\"orders\"", "\"name\":\"" + name + "\"")),
          StateStore.NO_REVISION);
    }
    require(store.loadAll().size() == inputs.pipelines(), "fleet");
  }

  /** An event a minute, up to the present. */
  void addHistory(StateStore store) {
    Instant first = Instant.now().minus(Duration.ofMinutes(inputs.events()));
    List<Event> events =
        IntStream.rangeClosed(1, inputs.events())
            .mapToObj(
                i ->
                    new Event(
                        PIPELINE + "-" + i,
                        i,
                        first.plusSeconds(60L * i),
                        PIPELINE,
                        EventType.SCALED,
                        "Freshness is 7m10s, above scaleUpAt of 6m, so the bounds move from 2-10 to"
                            + " 4-20.",
                        Optional.empty(),
                        Map.of("minWorkers", 4, "maxWorkers", 20)))
            .toList();
    Lists.partition(events, 1_000).forEach(store::append);
    StateStore.Stored stored = store.load(PIPELINE).orElseThrow();
    String longer =
        RecordFormat.write(stored.record())
            .replaceFirst("\"nextSequence\":\\d+", "\"nextSequence\":" + (inputs.events() + 1))
            .replaceFirst("\"published\":\\d+", "\"published\":" + inputs.events());
    require(
        store.save(RecordFormat.read(PIPELINE, longer), stored.revision())
            && store.history(PIPELINE, 0).size() == inputs.events(),
        "history");
  }

  void addMetrics(String deployment) {
    Instant now = Instant.now();
    for (int ago = inputs.minutesOfMetrics(); ago > 0; ago--) {
      List<Point> point = List.of(new Point(now.minusSeconds(60L * ago), ago % 7));
      sandbox
          .services()
          .monitoring()
          .create(
              DemoProject.PROJECT,
              Stream.of(Gauge.values())
                  .filter(gauge -> gauge != Gauge.HEARTBEAT)
                  .map(
                      gauge ->
                          new SeriesKey(
                              gauge.type(deployment),
                              Map.of(Gauge.PIPELINE_LABEL, PIPELINE),
                              Gauge.RESOURCE_TYPE,
                              Map.of()))
                  .map(key -> new Series(key, true, point))
                  .toList());
    }
  }

  void addDeadLetters() {
    for (int i = 0; i < inputs.deadLetterFiles(); i++) {
      sandbox
          .services()
          .storage()
          .put(
              "gs://%s/dead-letters/%s/severe/%d.jsonl"
                  .formatted(DemoProject.WORK_BUCKET, PIPELINE, i),
              copyFromUtf8("{}"));
    }
  }

  private static void require(boolean made, String what) {
    if (!made) {
      throw new IllegalStateException("The " + what + " is not as large as it should be");
    }
  }
}
