package dev.freshet.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Closer;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.api.time.Times;
import dev.freshet.cli.command.Failure;
import dev.freshet.consumer.Replica;
import dev.freshet.consumer.Store;
import dev.freshet.google.GoogleCloud;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.SandboxSettings;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Audit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A sandbox with a writer at one end and subscribers at the other, which keep what an audit needs.
 */
public final class AuditedSandbox implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final Duration LAST_CHANGES = Duration.ofSeconds(30);

  private final Closer resources = Closer.create();
  private final Sandbox sandbox;
  private final GoogleCloud google;
  private final OrderWriter writer;
  private final Set<Audit.Write> written = ConcurrentHashMap.newKeySet();
  private final Set<Audit.Write> received = ConcurrentHashMap.newKeySet();
  private final Map<String, Event> events = new ConcurrentHashMap<>();
  private final Replica replica = new Replica(Store.inMemory());
  private final AtomicReference<String> firstMessage = new AtomicReference<>();

  public AuditedSandbox(SandboxSettings settings, Consumer<Event> onEvent)
      throws IOException, InterruptedException {
    sandbox = Sandbox.start(settings);
    resources.register(sandbox::close);
    google = GoogleCloud.from(sandbox.environment());
    resources.register(google::close);
    sandbox
        .bigtable()
        .onCommit(
            (table, change) -> {
              if (table.equals(DemoTables.ORDERS)) {
                written.add(new Audit.Write(change.rowKey().toStringUtf8(), change.commitTime()));
              }
            });
    String pubsub = Objects.requireNonNull(sandbox.environment().get("PUBSUB_EMULATOR_HOST"));
    resources.register(new Listener(pubsub, DemoProject.ORDERS_CHANGES, this::onChange)::close);
    resources.register(
        new Listener(
                pubsub,
                DemoProject.EVENTS,
                json -> {
                  Event event = Json.read(json, Event.class);
                  if (!events.containsKey(event.id())) {
                    onEvent.accept(event);
                    events.put(event.id(), event);
                  }
                })
            ::close);
    writer =
        new OrderWriter(
            google.clients().data(DemoProject.PROJECT, DemoProject.INSTANCE, "default"));
    resources.register(writer::close);
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  public GoogleCloud google() {
    return google;
  }

  public OrderWriter writer() {
    return writer;
  }

  /** What has arrived on the events topic, without repeats. */
  public List<Event> events() {
    return events.values().stream()
        .sorted(Comparator.comparing(Event::time).thenComparing(Event::sequence))
        .toList();
  }

  public List<Event> events(EventType type) {
    return events().stream().filter(event -> event.type() == type).toList();
  }

  public Optional<String> firstMessage() {
    return Optional.ofNullable(firstMessage.get());
  }

  /**
   * Whether a replica built from the topic alone comes to equal the table, once the writer has
   * stopped.
   */
  public boolean replicaMatches() throws InterruptedException {
    return settles(
        () ->
            replicated()
                .equals(
                    sandbox.bigtable().rows(DemoTables.ORDERS, "default").scan(ByteString.EMPTY)));
  }

  /** Stops the writer, gives the pipeline time to deliver its last changes, and compares. */
  public Audit audit(List<Audit.Claim> gaps) throws InterruptedException {
    writer.close();
    settles(() -> Audit.of(written, received, gaps).missing() == 0);
    return Audit.of(written, received, gaps);
  }

  /** Gives the pipeline time to deliver its last changes. */
  boolean settles(BooleanSupplier condition) throws InterruptedException {
    return happens(condition, LAST_CHANGES);
  }

  public void await(String what, BooleanSupplier condition) throws InterruptedException {
    if (!happens(condition, PATIENCE)) {
      throw Failure.ofOperation(
          "Gave up after %s of waiting for %s.".formatted(Durations.format(PATIENCE), what));
    }
  }

  /** Waits for the first event of a type. */
  public Event await(EventType type) throws InterruptedException {
    await("a " + Text.of(type) + " event", () -> !events(type).isEmpty());
    return events(type).get(0);
  }

  private static boolean happens(BooleanSupplier condition, Duration patience)
      throws InterruptedException {
    Instant began = Instant.now();
    while (!condition.getAsBoolean()) {
      if (Times.passed(patience, began, Instant.now())) {
        return false;
      }
      Thread.sleep(200);
    }
    return true;
  }

  private List<Row> replicated() {
    List<Row> rows = new ArrayList<>();
    replica.forEach(
        row ->
            rows.add(
                new Row(
                    ByteString.copyFrom(row.key()),
                    row.newest().stream()
                        .map(
                            cell ->
                                new Row.Cell(
                                    cell.family(),
                                    ByteString.copyFrom(cell.qualifier()),
                                    cell.timestampMicros(),
                                    ByteString.copyFrom(cell.value())))
                        .toList())));
    return rows;
  }

  private void onChange(String json) {
    firstMessage.compareAndSet(null, json);
    replica.accept(json);
    JsonNode change = Json.read(json, JsonNode.class);
    if (change.path("type").asText().equals("user")) {
      received.add(
          new Audit.Write(
              change.path("rowKey").asText(), Instant.parse(change.path("commitTime").asText())));
    }
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
