package dev.freshet.stories.stored;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.text.Json;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.ScalingMemory;
import dev.freshet.operator.stored.RecordFormat;
import dev.freshet.sandbox.bigtable.Faults;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Intercept;
import dev.freshet.simulation.Wiring;
import dev.freshet.simulation.faults.Campaign;
import dev.freshet.stories.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * Adds to the fixture of the present format: it takes a pipeline through an eventful life, plays
 * some seeds, and keeps each saved record that shows a part which no stored one does. It runs only
 * when named.
 */
class FixtureWriter extends Scenario {
  private static final String TUNED = "workers: {max: 8, utilizationHint: 0.6}";

  private final List<String> records = new ArrayList<>();
  private final Set<String> parts = StoredFixture.partsStored();
  private boolean jobIsLost;
  private boolean callsTimeOut;
  private int boundsSent;

  @Test
  void write() throws IOException {
    sim.wire().tap(this::watch);
    deployUntilGood(TUNED);
    scaleAndPin();
    upgrade();
    sleep();
    fallIll();
    loseRetention();
    compare();
    letGoWithCallsUnanswered();
    playSeeds();

    Map<EventType, String> events = new EnumMap<>(EventType.class);
    for (Event event : sim.store().events(NAME)) {
      events.putIfAbsent(event.type(), Json.write(event));
    }
    StoredFixture.events().forEach(stored -> events.remove(Json.read(stored, Event.class).type()));
    String file = RecordFormat.CURRENT + ".jsonl";
    Files.write(StoredFixture.DIR.resolve("records-" + file), records, CREATE, APPEND);
    Files.write(StoredFixture.DIR.resolve("events-" + file), events.values(), CREATE, APPEND);
  }

  private void scaleAndPin() {
    writesPerStep = 3000;
    runUntil(EventType.SCALED);
    writesPerStep = 1;
    run(hours(2));
    keep(withEverythingLearnt(record()));
    keep(record().with(Obstacle.Namesake.class, Optional.of(new Obstacle.Namesake(jobId()))));
    keep(record().with(Obstacle.RowsKept.class, Optional.of(new Obstacle.RowsKept(jobId()))));
    control("pin", "min: 2, max: 3, for: 10m");
    run(minutes(15));
  }

  /** The sandbox's workers are never limited by their partitions. */
  private static PipelineRecord withEverythingLearnt(PipelineRecord record) {
    ScalingMemory old = record.observed().scaling();
    var habits =
        new ScalingMemory.Habits(
            old.habits().at(),
            Optional.of(120.0),
            0.05,
            Optional.of(0.6),
            Optional.of(240.0),
            1,
            1,
            0,
            0,
            0);
    var limit = Optional.of(new ScalingMemory.Limit(Optional.of(4)));
    return record.with(
        record
            .observed()
            .with(
                new ScalingMemory(
                    old.condition(),
                    1,
                    old.bounds(),
                    old.change(),
                    0,
                    old.track(),
                    limit,
                    habits)));
  }

  private void upgrade() {
    deploy(TUNED, "upgrade: replace", "job: {machineType: n2-standard-4}");
    runUntil(EventType.REPLACED);
    control("restart", "from: '" + now().minus(minutes(5)) + "'");
    runUntil(EventType.RESTARTED);
    runUntilGood();
  }

  private void sleep() {
    deploy("{workers: {min: 0}, freshness: {target: 1h}}");
    run(hours(2));
    jobs.setSink(SinkState.BUFFERING);
    runUntil(EventType.STOPPED);
    jobs.setSink(SinkState.UP);
    deployUntilGood(TUNED);
  }

  private void playSeeds() {
    Wiring keeping =
        new Wiring() {
          @Override
          public StateStore store(StateStore real) {
            return Intercept.method(
                StateStore.class,
                real,
                "save",
                (arguments, save) -> {
                  keep((PipelineRecord) arguments[0]);
                  return save.call();
                });
          }
        };
    for (int seed = 0; seed < 100; seed++) {
      Campaign.play(seed, 1, keeping);
    }
  }

  private void keep(PipelineRecord record) {
    if (parts.addAll(StoredFixture.partsIn(record))) {
      records.add(RecordFormat.write(record));
    }
  }

  private void fallIll() {
    failAll("getTable", CloudException.Status.PERMISSION_DENIED);
    run(minutes(1));
    keep(record());
    sim.wire().tap(this::watch);
    jobIsLost = true;
    run(minutes(2));
    jobIsLost = false;
    jobs.setSink(SinkState.BLOCKING);
    run(minutes(30));
    jobs.setSink(SinkState.UP);
    run(minutes(30));
    sim.cloud().jobs().job(jobId()).breakReader();
    runUntil(EventType.RESTARTED);
    runUntilGood();
    stream.disable();
    run(minutes(5));
    stream.enable(Duration.ofDays(1));
    runUntil(EventType.GAP);
    runUntil(EventType.BACKFILLED);
  }

  private void compare() {
    deploy(
        TUNED,
        "sink: {type: bigquery, dataset: shop, shape: rows, maxStaleness: 5m}",
        "columns: {n: {cell: 'cf:n', type: int64}}");
    runUntil(EventType.BACKFILLED);
    control("verify");
    runUntil(EventType.VERIFY_STOPPED);
    runUntil(EventType.COMPARING);
    Map<String, String> parameters = Iterables.getLast(dataflow.jobs()).request().parameters();
    sim.services()
        .storage()
        .put(
            parameters.get("verifyReport"),
            ByteString.copyFromUtf8(
                "{'matching': 1, 'inFlight': 0, 'missing': 1, 'missingKeys': ['a'], 'extra': 1, 'extraKeys': ['b'], 'different': 1, 'differentKeys': ['c']}"
                    .replace('\'', '"')));
    runUntil(EventType.VERIFIED);
    sim.services()
        .storage()
        .put(
            job().request().parameters().get("dlqDirectory") + "severe/a.jsonl",
            ByteString.copyFromUtf8("{}"));
    runUntil(Concern.DEAD_LETTERS);
    control("discard", "files: 1");
    sim.services().storage().delete(DemoProject.WORK_BUCKET, "dead-letters/orders/severe/a.jsonl");
    deployUntilGood(TUNED);
    run(hours(1));
  }

  private void loseRetention() {
    bigtable.faults().setOutage(Faults.Outage.STREAMS);
    skip(hours(30));
    dataflow.fail(DemoProject.LOCATION, jobId(), "Workflow failed");
    bigtable.faults().setOutage(Faults.Outage.NONE);
    runUntil(EventType.GAP);
    runUntilGood();
  }

  private void letGoWithCallsUnanswered() {
    String kept = jobId();
    control("delete", "keepJob: true");
    dataflow.cancel(DemoProject.LOCATION, kept, false);
    deployUntilGood(TUNED);
    callsTimeOut = true;
    control("pin", "min: 3, max: 4, for: 10m");
    control("suspend");
    control("delete", "keepJob: true");
    run(hours(3));
    assertThat(events(EventType.DELETED)).hasSize(2);
  }

  private Object watch(String method, Supplier<Object> call) {
    if (jobIsLost && method.equals("getJob")) {
      return Optional.empty();
    }
    if (jobIsLost && method.equals("listJobs")) {
      return List.of();
    }
    if ((method.equals("setBounds") && (++boundsSent == 1 || callsTimeOut))
        || (method.equals("drain") && callsTimeOut)) {
      throw new CloudException(CloudException.Status.UNAVAILABLE, "The call timed out", null);
    }
    Object result = call.get();
    if (method.equals("save")) {
      keep(record());
    }
    return result;
  }
}
