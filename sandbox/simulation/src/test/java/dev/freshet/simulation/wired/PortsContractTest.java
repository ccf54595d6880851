package dev.freshet.simulation.wired;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.Destination;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.TableName;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.cloud.CloudException.Status;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.cloud.LaunchRequest;
import dev.freshet.operator.cloud.Partition;
import dev.freshet.operator.policy.launch.Launches;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.Metrics;
import dev.freshet.operator.ports.Resources;
import dev.freshet.operator.state.Version;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.dataflow.Dataflow;
import dev.freshet.sandbox.dataflow.Quirk;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Simulation;
import dev.freshet.simulation.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The stories and the seeds run on in-memory forms of the adapters. Here each form and its adapter
 * are put the same questions about one sandbox, and must give the same answers and refusals.
 */
class PortsContractTest {
  private static final String DONE = "done";
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private static WiredSimulation sim;
  private static Dataflow dataflow;
  private static Cloud adapters;
  private static Cloud memory;
  private static Version version;
  private static Source source;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    sim = new WiredSimulation(dir, Duration.ofHours(6));
    dataflow = sim.services().dataflow();
    adapters = sim.google().cloud();
    memory = Simulation.portsOn(sim.cloud(), new Wire());
    sim.request(
        WiredSimulation.deployRequest(
            "orders", "job: {machineType: n2-standard-2, diskSizeGb: 50}"));
    sim.stepUntil("a reader", () -> sim.status("orders").freshnessSeconds().isPresent());
    version =
        sim.google().store().load("orders").orElseThrow().record().desired().deployed().value();
    source = version.spec().source();
  }

  @AfterEach
  void calm() {
    dataflow.faults().setQuirks(Set.of());
    sim.cloud().jobs().settings().setSink(SinkState.UP);
  }

  @AfterAll
  static void stop() throws IOException {
    sim.close();
  }

  @Test
  void aLaunchReachesDataflowWhole() {
    LaunchRequest request = request("twins");
    dataflow.faults().setQuirks(Set.of(Quirk.QUEUED_JOBS_HOLD_NO_NAME));
    JobRef first = launch(adapters, DemoProject.TEMPLATE, request);
    JobRef second = launch(memory, DemoProject.TEMPLATE, request);

    assertThat(dataflow.facts(second.id()).request())
        .isEqualTo(dataflow.facts(first.id()).request());
    assertThat(dataflow.facts(first.id()).request().environment().other())
        .containsEntry("diskSizeGb", "50");
    adapters.jobs().cancel(first);
    memory.jobs().cancel(second);
  }

  @Test
  void launchesAreRefusedAlike() {
    assertThat(doBoth(cloud -> cloud.jobs().validate(DemoProject.TEMPLATE, request("free"))))
        .isEqualTo(DONE);
    assertThat(doBoth(cloud -> launch(cloud, DemoProject.TEMPLATE, request("orders"))))
        .isEqualTo(Status.ALREADY_EXISTS);
    assertThat(doBoth(cloud -> launch(cloud, DemoProject.TEMPLATE, request("No"))))
        .isEqualTo(Status.INVALID_ARGUMENT);
    assertThat(doBoth(cloud -> launch(cloud, "gs://no/such", request("free"))))
        .isEqualTo(Status.PERMISSION_DENIED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJobLooksTheSameAllItsLife(boolean quirks) {
    dataflow.faults().setQuirks(quirks ? EnumSet.allOf(Quirk.class) : Set.of());
    Cloud caller = quirks ? memory : adapters;
    String name = "life-" + quirks;
    JobRef job = launch(caller, DemoProject.TEMPLATE, request(name));
    JobRef broken = launch(caller, DemoProject.BROKEN_TEMPLATE, request(name + "-broken"));
    assertThat(doBoth(cloud -> cloud.jobs().setBounds(job, new Bounds(2, 3), Optional.empty())))
        .isEqualTo(Status.FAILED_PRECONDITION);
    watchUntil(job, name, JobState.RUNNING);
    watchUntil(broken, name + "-broken", JobState.FAILED);

    caller.jobs().setBounds(job, new Bounds(2, 3), Optional.of(0.5));
    sim.pass(MINUTE.multipliedBy(3));
    assertThat(dataflow.facts(job.id()).bounds())
        .extracting("min", "max", "hint")
        .containsExactly(2, 3, 0.5);
    caller.jobs().setMaximum(job, 5);
    sim.pass(MINUTE.multipliedBy(3));
    assertThat(dataflow.facts(job.id()).bounds())
        .extracting("min", "max", "hint")
        .containsExactly(2, 5, 0.5);
    caller.jobs().drain(job);
    watchUntil(job, name, JobState.DRAINED);

    assertThat(doBoth(cloud -> cloud.jobs().cancel(job))).isEqualTo(Status.FAILED_PRECONDITION);
    assertThat(both(cloud -> cloud.jobs().get(new JobRef(DemoProject.REGION, "absent"))))
        .isEqualTo(Optional.empty());
  }

  @Test
  void aLongListOfErrorsIsCutShortAtTheSamePlace() {
    JobRef job = new JobRef(DemoProject.REGION, sim.status("orders").jobId().orElseThrow());
    sim.cloud().jobs().settings().setSink(SinkState.BLOCKING);
    for (int minutes = 0; minutes < 30; minutes++) {
      sim.pass(MINUTE);
    }
    int all = ((List<?>) both(cloud -> cloud.jobs().errors(job, Instant.EPOCH))).size();

    dataflow.faults().setQuirks(Set.of(Quirk.SMALL_PAGES));

    assertThat((List<?>) both(cloud -> cloud.jobs().errors(job, Instant.EPOCH)))
        .isNotEmpty()
        .hasSizeLessThan(all);
  }

  @Test
  void metricsAreTheSame() {
    JobRef job = new JobRef(DemoProject.REGION, sim.status("orders").jobId().orElseThrow());
    sim.services()
        .monitoring()
        .setClusterCpu(source.project(), source.instance(), "b-c1", 0.4, 0.7);
    sim.pass(MINUTE);
    sim.pass(MINUTE.multipliedBy(10));
    Instant to = sim.now().minus(MINUTE);
    Instant from = to.minus(Duration.ofHours(1));
    for (Metrics.Metric metric : Metrics.Metric.values()) {
      assertThat((List<?>) both(cloud -> cloud.metrics().read(metric, job, from, to))).isNotEmpty();
      both(cloud -> cloud.metrics().readAll(metric, from, to));
    }
    for (String type : List.of(Metrics.CLUSTER_CPU, Metrics.HOTTEST_NODE_CPU)) {
      assertThat(
              (List<?>)
                  both(
                      cloud ->
                          cloud.metrics().clusterCpu(type, source.tableName(), "b-c1", from, to)))
          .isNotEmpty();
    }
  }

  @Test
  void tablesProfilesAndPositionsAreTheSame() {
    TableName absent = new TableName(DemoProject.PROJECT, DemoProject.INSTANCE, "absent");
    for (TableName table : List.of(source.tableName(), source.metadataTableName(), absent)) {
      both(cloud -> cloud.streams().table(table));
    }
    for (String profile : List.of(source.appProfile(), "default", "absent")) {
      both(cloud -> cloud.streams().appProfile(source.tableName(), profile));
    }
    Instant now = sim.now();
    assertThat(doBoth(cloud -> cloud.streams().open(source, now.minus(MINUTE)))).isEqualTo(DONE);
    assertThat(doBoth(cloud -> cloud.streams().open(source, now.minus(Duration.ofDays(2)))))
        .isInstanceOf(Status.class);
  }

  @Test
  void onlyAPartitionWithALockAndAWatermarkCounts() {
    byte[] watermark = Longs.toByteArray(7);
    put("rows#StreamPartition#read", "lock", new byte[1]);
    put("rows#StreamPartition#read", "watermark", watermark);
    put("rows#StreamPartition#released", "watermark", watermark);
    put("rows#StreamPartition#released", "should_delete", Longs.toByteArray(1));
    put("rows#StreamPartition#bare", "lock", new byte[1]);

    assertThat((List<?>) both(cloud -> cloud.streams().partitions(source, "rows")))
        .singleElement()
        .extracting(row -> ((Partition) row).watermark())
        .isEqualTo(Instant.ofEpochMilli(7));
  }

  @Test
  void aCheckpointIsReadRefusedAndForgottenAlike() {
    for (Cloud forgetful : List.of(adapters, memory)) {
      put("one#DetectNewPartition", "version", Longs.toByteArray(1));
      assertThat(both(cloud -> cloud.streams().checkpoint(source, "one")))
          .isEqualTo(Optional.empty());
      put("one#DetectNewPartition", "watermark", new byte[9]);
      assertThat(both(cloud -> cloud.streams().checkpoint(source, "one")))
          .isEqualTo(Status.UNAVAILABLE);
      put("one-more#DetectNewPartition", "watermark", Longs.toByteArray(7));

      forgetful.streams().forget(source, "one");

      assertThat(both(cloud -> cloud.streams().checkpoint(source, "one")))
          .isEqualTo(Optional.empty());
      assertThat((Optional<?>) both(cloud -> cloud.streams().checkpoint(source, "one-more")))
          .isPresent();
    }
  }

  @Test
  void theColumnsOfATableAreSampledAlike() {
    sim.cloud()
        .bigtable()
        .rows(DemoTables.ORDERS, "default")
        .mutate(
            ByteString.copyFromUtf8("zebra"),
            List.of(Mutations.set("cf", "caf\u00e9:x", ByteString.copyFromUtf8("v"))));

    assertThat(both(cloud -> cloud.streams().sampleColumns(source)))
        .asString()
        .contains("cf:caf\u00e9:x");
  }

  @Test
  void objectsAreWrittenOnceAndReadAlike() {
    String folder = "gs://" + DemoProject.WORK_BUCKET + "/objects/";
    assertThat(adapters.resources().create(folder + "a", "\u00e9")).isTrue();
    assertThat(memory.resources().create(folder + "b", "x".repeat(Resources.LARGEST_OBJECT + 1)))
        .isTrue();

    assertThat(both(cloud -> cloud.resources().create(folder + "a", "again"))).isEqualTo(false);
    assertThat(both(cloud -> cloud.resources().object(folder + "a")))
        .isEqualTo(Optional.of("\u00e9"));
    assertThat(both(cloud -> cloud.resources().object(folder + "b")))
        .isEqualTo(Status.INVALID_ARGUMENT);
    assertThat((List<?>) both(cloud -> cloud.resources().list(folder))).hasSize(2);
    assertThat(both(cloud -> cloud.resources().create("gs://absent/a", "a")))
        .isEqualTo(Status.NOT_FOUND);
    assertThat(both(cloud -> cloud.resources().list("gs://absent/"))).isEqualTo(Status.NOT_FOUND);
    for (Destination sink :
        List.of(
            Destination.topic(DemoProject.PROJECT, "orders-changes"),
            Destination.dataset(DemoProject.PROJECT, "shop"),
            Destination.folder("gs://" + DemoProject.WORK_BUCKET))) {
      assertThat(both(cloud -> cloud.resources().exists(sink))).isEqualTo(true);
      assertThat(
              both(
                  cloud ->
                      cloud
                          .resources()
                          .exists(new Destination(sink.kind(), sink.name() + "_absent"))))
          .isEqualTo(false);
    }
  }

  private static void watchUntil(JobRef job, String name, JobState end) {
    for (int minutes = 0; minutes < 30; minutes++) {
      both(cloud -> cloud.jobs().get(job));
      both(cloud -> cloud.jobs().named(job.region(), name));
      both(cloud -> cloud.jobs().errors(job, Instant.EPOCH));
      if (adapters.jobs().get(job).orElseThrow().state() == end) {
        both(cloud -> cloud.jobs().lastEnded(job.region()));
        assertThat(
                adapters.jobs().lastEnded(job.region()).stream()
                    .anyMatch(ended -> ended.ref().equals(job)))
            .isEqualTo(end.hasEnded());
        return;
      }
      sim.pass(MINUTE);
    }
    throw new AssertionError(name + " never became " + end);
  }

  /** The answer that both forms give, or the status with which both refuse. */
  private static Object both(Function<Cloud, Object> call) {
    Object expected = answer(adapters, call);
    assertThat(answer(memory, call)).isEqualTo(expected);
    return expected;
  }

  private static Object doBoth(Consumer<Cloud> call) {
    return both(
        cloud -> {
          call.accept(cloud);
          return DONE;
        });
  }

  private static Object answer(Cloud cloud, Function<Cloud, Object> call) {
    try {
      return call.apply(cloud);
    } catch (CloudException e) {
      return e.status();
    }
  }

  private static LaunchRequest request(String name) {
    return new Launches(sim.google().deployment())
        .stream(version, name, "op", new Launches.From(name, sim.now(), false), 1, 2).request();
  }

  private static JobRef launch(Cloud cloud, String template, LaunchRequest request) {
    return new JobRef(request.region(), cloud.jobs().launch(template, request));
  }

  private static void put(String row, String family, byte[] value) {
    sim.cloud()
        .bigtable()
        .rows(DemoTables.METADATA, "default")
        .mutate(
            ByteString.copyFromUtf8(row),
            List.of(Mutations.set(family, "latest", ByteString.copyFrom(value))));
  }
}
