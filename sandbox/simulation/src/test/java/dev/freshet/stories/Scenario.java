package dev.freshet.stories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.input.Document;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.status.Status;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.loop.Message;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.query.PipelineView;
import dev.freshet.operator.query.Pipelines;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.status.Statuses;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.ChangeStream;
import dev.freshet.sandbox.bigtable.Commit;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.dataflow.Dataflow;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.sandbox.jobs.memory.JobSettings;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Simulation;
import dev.freshet.simulation.Wiring;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A story about the pipeline {@code orders}, told on production's timings while a writer changes
 * its table.
 */
public abstract class Scenario {
  protected static final Duration STEP = Duration.ofSeconds(30);
  public static final String NAME = "orders";

  protected final Simulation sim =
      new Simulation(
          new Wiring() {
            @Override
            public Cloud cloud(Cloud real) {
              return between(real);
            }
          });
  protected final Bigtable bigtable = sim.cloud().bigtable();
  protected final ChangeStream stream = bigtable.stream(DemoTables.ORDERS);
  protected final Dataflow dataflow = sim.services().dataflow();
  protected final JobSettings jobs = sim.cloud().jobs().settings();

  /** A worker reads 600 changes in a step. */
  protected int writesPerStep = 1;

  private int written;
  private int messages;

  /** What the operator talks to, for a story that plants a fault on the way. */
  protected Cloud between(Cloud cloud) {
    return cloud;
  }

  @BeforeEach
  protected void lagAsAHealthyStreamDoes() {
    bigtable.settings().setWatermarkLag(Duration.ofMinutes(2));
    jobs.setSinkHold(Duration.ofMinutes(1));
    sim.step(Duration.ofMinutes(5));
  }

  @AfterEach
  protected void noPassEverCrashed() {
    assertThat(sim.log()).noneMatch(line -> line.contains("\njava.lang."));
  }

  protected static Duration minutes(long count) {
    return Duration.ofMinutes(count);
  }

  protected static Duration hours(long count) {
    return Duration.ofHours(count);
  }

  /** A spec, with more top-level fields in YAML, each of which replaces the one of its name. */
  public static Map<Object, Object> spec(String... more) {
    Map<Object, Object> spec =
        new LinkedHashMap<>(
            yaml(
                "{name: orders, source: {instance: shop, table: orders}, sink: {type: pubsub,"
                    + " topic: orders-changes}}"));
    for (String fields : more) {
      spec.putAll(yaml(fields));
    }
    return spec;
  }

  public static Map<?, ?> yaml(String text) {
    return Json.MAPPER.convertValue(Document.yaml(text.getBytes(UTF_8)).root(), Map.class);
  }

  public static String deployRequest(String... more) {
    return Json.write(Map.of("action", "deploy", "pipeline", spec(more)));
  }

  public static String controlRequest(String action, String fields) {
    Map<Object, Object> request = new LinkedHashMap<>(Map.of("action", action, "name", NAME));
    request.putAll(yaml("{" + fields + "}"));
    return Json.write(request);
  }

  /** A message published now, for a test that delivers it by hand. */
  protected Message message(String json) {
    sim.clock().advance(Duration.ofMillis(1));
    return new Message("90" + ++messages, now(), json.getBytes(UTF_8), Map.of());
  }

  /** Publishes a request, and gives its answer. */
  protected Event send(String json) {
    sim.clock().advance(Duration.ofMillis(1));
    String id = sim.services().pubSub().publish(DemoProject.topic(DemoProject.REQUESTS), json);
    int before = sim.published().size();
    sim.deliver();
    return sim.published().stream()
        .skip(before)
        .filter(event -> event.requestId().isPresent())
        .findFirst()
        .orElseThrow(() -> new AssertionError("No answer to " + id));
  }

  protected Event deploy(String... more) {
    return send(deployRequest(more));
  }

  protected Event control(String action) {
    return control(action, "");
  }

  protected Event control(String action, String fields) {
    return send(controlRequest(action, fields));
  }

  protected void deployUntilGood(String... more) {
    assertThat(deploy(more).type()).isEqualTo(EventType.ACCEPTED);
    runUntilGood();
  }

  /**
   * Deploys the plain spec, lets its job run for a while once it is good, and gives the job's id.
   */
  protected String deployAndRun(Duration length) {
    deployUntilGood();
    run(length);
    return jobId();
  }

  /** Runs until a concern is next announced. */
  protected Event runUntil(Concern concern) {
    int before = events(EventType.ESCALATED).size();
    Supplier<Optional<Event>> found =
        () ->
            events(EventType.ESCALATED).stream()
                .skip(before)
                .filter(event -> Text.of(concern).equals(event.details().get("concern")))
                .findFirst();
    runUntil(() -> found.get().isPresent());
    return found.get().orElseThrow();
  }

  protected void runUntilGood() {
    runUntil(() -> status().good());
  }

  protected void run(Duration length) {
    for (Instant end = now().plus(length); now().isBefore(end); ) {
      step();
    }
  }

  protected void runUntil(BooleanSupplier done) {
    for (Instant end = now().plus(hours(8)); !done.getAsBoolean(); step()) {
      if (now().isAfter(end)) {
        throw new AssertionError("It never happened. History:\n" + timeline() + "\n" + status());
      }
    }
  }

  /** Runs until the next event of a type, and gives it. */
  protected Event runUntil(EventType type) {
    int before = events(type).size();
    runUntil(() -> events(type).size() > before);
    return events(type).get(before);
  }

  /** Lets hours pass in strides, with a write and a tick in each. */
  protected void skip(Duration length) {
    for (Instant end = now().plus(length); now().isBefore(end); ) {
      write(1);
      sim.step(minutes(10));
    }
  }

  protected void write(int count) {
    for (int i = 0; i < count; i++) {
      bigtable
          .rows(DemoTables.ORDERS, "default")
          .mutate(
              ByteString.copyFromUtf8("order#" + written++ % 50),
              List.of(Mutations.set("cf", "n", ByteString.copyFromUtf8("" + written))));
    }
  }

  private void step() {
    write(writesPerStep);
    sim.step(STEP);
    assertThat(sim.cloud().jobs().readersByName().values().stream().flatMap(List::stream))
        .as("readers")
        .hasSizeLessThanOrEqualTo(1);
  }

  protected Instant now() {
    return sim.clock().instant();
  }

  protected PipelineRecord record() {
    return sim.store().record(NAME).orElseThrow();
  }

  protected Status status() {
    return Statuses.of(record(), now());
  }

  /** The pipeline as the command reads it. */
  protected PipelineView view() {
    return new Pipelines(sim.deployment(), sim.ports(), sim.store()).require(NAME);
  }

  protected String jobId() {
    return status().jobId().orElseThrow();
  }

  protected List<JobFacts> launched() {
    return dataflow.jobs().stream().filter(job -> job.name().equals(NAME)).toList();
  }

  protected JobFacts job() {
    return job(jobId());
  }

  protected JobFacts job(String id) {
    return dataflow.jobs().stream().filter(job -> job.id().equals(id)).findFirst().orElseThrow();
  }

  protected static String streamName(JobFacts job) {
    return job.request().parameters().get(SourceParameters.NAME);
  }

  protected static Instant start(JobFacts job) {
    return Instant.parse(job.request().parameters().get(SourceParameters.START));
  }

  protected static boolean resumed(JobFacts job) {
    return Boolean.parseBoolean(job.request().parameters().get(SourceParameters.RESUME));
  }

  protected Bounds boundsInForce() {
    return new Bounds(job().bounds().min(), job().bounds().max());
  }

  protected List<Event> events(EventType type) {
    return sim.store().events(NAME).stream().filter(event -> event.type() == type).toList();
  }

  protected String timeline() {
    return sim.store().events(NAME).stream()
        .map(event -> event.time() + " " + Text.of(event.type()) + " " + event.reason())
        .collect(Collectors.joining("\n"));
  }

  protected void assertSameJobStillRuns(String id) {
    assertThat(job(id).state()).as(timeline()).isEqualTo(JobState.RUNNING);
    assertThat(jobId()).isEqualTo(id);
  }

  /**
   * Lets the pipeline finish, and gives the changes since its start that never reached the sink.
   */
  protected List<Commit> undelivered() {
    writesPerStep = 0;
    run(minutes(10));
    Instant first = start(launched().get(0));
    return sim.cloud().jobs().ledger().undelivered(DemoTables.ORDERS).stream()
        .filter(change -> !change.commitTime().isBefore(first))
        .toList();
  }

  protected void assertNothingLost() {
    assertThat(undelivered()).as(timeline()).isEmpty();
    assertThat(events(EventType.GAP)).isEmpty();
  }

  protected void assertLossesLieInAnnouncedGaps() {
    List<Commit> lost = undelivered();
    assertThat(lost)
        .isNotEmpty()
        .allMatch(
            change ->
                events(EventType.GAP).stream()
                    .anyMatch(
                        gap ->
                            !change.commitTime().isBefore(time(gap, "from"))
                                && change.commitTime().isBefore(time(gap, "to"))),
            timeline());
  }

  protected static Instant time(Event event, String detail) {
    return Instant.parse((String) event.details().get(detail));
  }

  /** Does something in place of the next call of a method, and then leaves the wire clear. */
  protected void once(String method, Function<Supplier<Object>, Object> instead) {
    sim.wire()
        .tap(
            (name, call) -> {
              if (!name.equals(method)) {
                return call.get();
              }
              sim.wire().clear();
              return instead.apply(call);
            });
  }

  /** Kills the invocation at its call of a method, and gives the call, to be landed later. */
  protected Supplier<Object> delay(String method, Runnable cause) {
    List<Supplier<Object>> held = new ArrayList<>();
    once(
        method,
        call -> {
          held.add(call);
          throw new Simulation.Death();
        });
    cause.run();
    runUntil(() -> !held.isEmpty());
    return held.get(0);
  }

  protected void failAll(String method, CloudException.Status status) {
    sim.wire()
        .tap(
            (name, call) -> {
              if (name.equals(method)) {
                throw new CloudException(status, "injected", null);
              }
              return call.get();
            });
  }

  protected List<JobFacts> scanJobs() {
    return dataflow.jobs().stream()
        .filter(job -> job.name().startsWith(NAME + "-backfill-") && job.request().isBatch())
        .toList();
  }

  /** Skips a minute ahead, which is the quickest way to a gap. */
  protected Event skipAhead() {
    control("suspend");
    run(minutes(5));
    control("restart", "from: '" + now().minus(minutes(1)) + "'");
    control("resume");
    List<Event> gaps = events(EventType.GAP);
    return gaps.get(gaps.size() - 1);
  }

  /** Lets time pass with a write now and then, and with the functions down. */
  protected void passWithoutOperator(Duration length) {
    for (Instant end = now().plus(length); now().isBefore(end); ) {
      write(1);
      sim.clock().advance(minutes(10));
      sim.cloud().advance();
    }
  }
}
