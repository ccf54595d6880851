package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableRow;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.ChangeStreamOptions;
import dev.freshet.pipeline.ChangeStreamTemplate;
import dev.freshet.pipeline.ReadChanges;
import dev.freshet.pipeline.SourceOptions;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeCoder;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.example.LatestChanges;
import dev.freshet.pipeline.format.ChangeJsonReader;
import dev.freshet.pipeline.format.Formats;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.sink.bigquery.BigQuerySink;
import dev.freshet.pipeline.sink.pubsub.Messages;
import dev.freshet.pipeline.sink.pubsub.PubSubSink;
import dev.freshet.pipeline.sink.pubsub.PubSubTopic;
import dev.freshet.pipeline.template.Shape;
import dev.freshet.pipeline.template.Sinks;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Shop;
import dev.freshet.sandbox.bigtable.front.BigtableFront;
import dev.freshet.sandbox.pubsub.DeliveryPolicy;
import dev.freshet.sandbox.pubsub.PubSub;
import dev.freshet.sandbox.pubsub.PublisherService;
import dev.freshet.sandbox.storage.Storage;
import dev.freshet.sandbox.storage.StorageRest;
import dev.freshet.sandbox.transport.CallInterceptor;
import dev.freshet.sandbox.transport.CallLog;
import dev.freshet.sandbox.transport.Json;
import dev.freshet.sandbox.transport.Loopback;
import dev.freshet.sandbox.transport.RestServer;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.gcp.testing.FakeBigQueryServices;
import org.apache.beam.sdk.io.gcp.testing.FakeDatasetService;
import org.apache.beam.sdk.io.gcp.testing.FakeJobService;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Beam's connector and each sink in this JVM: from the sandbox's Bigtable to its Pub/Sub and
 * Storage through the real clients, and to Beam's test services for BigQuery.
 */
class AuditedSinksIT {
  private static final String TOPIC = "projects/demo-project/topics/changes";
  private static final String SUBSCRIPTION = "projects/demo-project/subscriptions/changes";

  // Not a temporary folder to delete: a cancelled job can report once more after the last test.
  private static final Path dir = Path.of("target", "audited-sinks").toAbsolutePath();
  private static BigtableFront front;
  private static String bigtable;
  private static Shop shop;

  private final PubSub pubSub = new PubSub(InstantSource.system());
  private final Storage storage = new Storage(InstantSource.system());
  private final List<JsonNode> published = new ArrayList<>();
  private final List<PipelineResult> jobs = new ArrayList<>();
  private Server publisher;
  private RestServer rest;
  private PubSubTopic topic;

  @BeforeAll
  static void startBigtable() throws IOException {
    Files.createDirectories(dir);
    front = BigtableFront.start(InstantSource.system(), dir);
    shop = new Shop(front.bigtable());
    bigtable = front.listen(CallLog.Recorder.NOBODY).address();
  }

  @BeforeEach
  void startSinks() throws IOException {
    CallLog.Recorder workers = new CallLog().of("workers");
    pubSub.createTopic(TOPIC);
    pubSub.createSubscription(SUBSCRIPTION, TOPIC, DeliveryPolicy.DEFAULT);
    publisher =
        NettyServerBuilder.forAddress(Loopback.anyPort())
            .addService(new PublisherService(pubSub))
            .intercept(new CallInterceptor(workers::calledOverGrpc))
            .build()
            .start();
    topic = new PubSubTopic(TOPIC, Loopback.address(publisher.getPort()));
    storage.createBucket("out");
    rest = new RestServer(new StorageRest(storage).routes(), workers);
  }

  @AfterEach
  void stopSinks() throws IOException {
    for (PipelineResult job : jobs) {
      job.cancel();
    }
    publisher.shutdownNow();
    rest.close();
  }

  @AfterAll
  static void stopBigtable() {
    front.close();
  }

  @Test
  void pubSub() throws Exception {
    audit(
        options ->
            new PubSubSink(
                topic, new Messages(Formats.json(Set.of()), true, false), "gs://out/dead"),
        () ->
            published().stream()
                .map(entry -> entry.path("rowKey").asText() + " " + entry.path("modType").asText())
                .toList());
    assertThat(deadLetters())
        .allMatch(letter -> letter.path("error_message").asText().contains("useBase64Values"))
        .extracting(letter -> letter.at("/message/entries/0/valueBase64").asText())
        .containsOnly("/w==");

    // With the option that the reason names, a replay delivers it.
    ChangeStreamOptions replay =
        options(
            "--mode=replay --gcsOutputDirectory=gs://out/replayed --outputFileFormat=TEXT"
                + " --useBase64Values=true");
    ChangeStreamTemplate.build(replay, UnaryOperator.identity()).run().waitUntilFinish();
    assertThat(lines("replayed/"))
        .extracting(entry -> entry.path("value").asText())
        .containsOnly("/w==");
  }

  @Test
  void storage() throws Exception {
    audit(
        options ->
            Sinks.of(
                options(
                    "--gcsOutputDirectory=gs://out/files --windowDuration=1s"
                        + " --outputShardsCount=2"),
                Shape.PLAIN_CHANGES),
        () -> {
          List<String> entries = new ArrayList<>();
          for (Storage.StoredObject file : storage.list("out", "files/")) {
            assertThat(file.name())
                .matches("files/changelog-\\d{8}T\\d{6}\\.\\d{3}Z-0[01]-of-02-.*\\.avro");
            try (var records =
                new DataFileStream<GenericRecord>(
                    file.content().newInput(), new GenericDatumReader<>())) {
              records.forEach(
                  entry ->
                      entries.add(
                          UTF_8.decode((ByteBuffer) entry.get("rowKey"))
                              + " "
                              + entry.get("modType")));
            }
          }
          return entries;
        });
    assertThat(deadLetters()).isEmpty();
  }

  @Test
  void aCellTooLargeToShuffleGetsAFileOfItsOwn() {
    byte[] value = new byte[17 << 20];
    new Random(1).nextBytes(value);
    Change change =
        Samples.change(ChangeEntry.setCell("cf", bytes("q"), 0, ByteString.copyFrom(value)));
    ChangeStreamOptions options =
        options("--gcsOutputDirectory=gs://out/files --outputFileFormat=FRESHET");
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply(Create.of(change).withCoder(ChangeCoder.of()))
        .apply(Sinks.of(options, Shape.PLAIN_CHANGES));
    pipeline.run().waitUntilFinish();
    assertThat(storage.list("out", "files/"))
        .singleElement()
        .matches(
            file ->
                file.content()
                    .toStringUtf8()
                    .contains(
                        "\"valueBase64\":\""
                            + Base64.getEncoder().encodeToString(value)
                            + "\"}]}\n"));
  }

  @Test
  void bigQuery() throws Exception {
    FakeDatasetService.setUp();
    FakeDatasetService datasets = new FakeDatasetService();
    datasets.createDataset("demo-project", "shop", "US", "", null);
    datasets.setShouldFailRow(
        (Function<TableRow, Boolean> & Serializable)
            row ->
                "DELETE_FAMILY".equals(row.get("mod_type")) || "binary".equals(row.get("row_key")));
    var services =
        new FakeBigQueryServices()
            .withDatasetService(datasets)
            .withJobService(new FakeJobService());
    var table =
        new TableReference()
            .setProjectId("demo-project")
            .setDatasetId("shop")
            .setTableId("orders_changelog");
    String flags =
        "--bigQueryDataset=shop --writeValuesAsBytes=true"
            + " --bigQueryChangelogTablePartitionGranularity=DAY"
            + " --bigQueryChangelogTableFieldsToIgnore=source_instance";
    Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);

    audit(
        options ->
            ((BigQuerySink) Sinks.of(options(flags), Shape.PLAIN_CHANGES))
                .withWrite(write -> write.withTestServices(services)),
        () ->
            datasets.getTable(table) == null
                ? List.of()
                : datasets.getAllRows("demo-project", "shop", "orders_changelog").stream()
                    .map(row -> row.get("row_key") + " " + row.get("mod_type"))
                    .toList());

    assertThat(datasets.getTable(table).getTimePartitioning().getField())
        .isEqualTo("commit_timestamp");
    assertThat(
            datasets.getTable(table).getSchema().getFields().stream()
                .map(field -> field.getName() + " " + field.getType()))
        .containsExactly(
            "row_key STRING",
            "mod_type STRING",
            "commit_timestamp TIMESTAMP",
            "column_family STRING",
            "column STRING",
            "timestamp TIMESTAMP",
            "value BYTES",
            "timestamp_from TIMESTAMP",
            "timestamp_to TIMESTAMP",
            "is_gc BOOL",
            "source_cluster STRING",
            "source_table STRING",
            "tiebreaker INT64",
            "big_query_commit_timestamp TIMESTAMP");
    Change refused =
        deadLetters().stream()
            .map(letter -> ChangeJsonReader.read(letter.get("message")))
            .filter(change -> change.rowKey().equals(bytes("binary")))
            .findFirst()
            .orElseThrow();
    assertThat(refused.commitTime()).isBetween(before, Instant.now());
    assertThat(refused.entries())
        .containsExactly(
            new ChangeEntry(
                ChangeEntry.Kind.SET_CELL,
                "cf",
                bytes("q"),
                1_772_359_200_123_000L,
                null,
                ByteString.fromHex("ff"),
                null));
  }

  @Test
  void theExamplePublishesTheLatestOfABurst() throws Exception {
    Instant start = freshInstant();
    IntStream.rangeClosed(1, 50)
        .forEach(
            i ->
                shop.rows.mutate(bytes("busy"), List.of(Mutations.set("cf", "q", bytes("v" + i)))));
    PipelineOptionsFactory.Builder given =
        PipelineOptionsFactory.fromArgs(
            arguments(position(start) + " --pubSubTopic=changes --burstSeconds=1"));
    LatestChanges.Options options = given.withValidation().as(LatestChanges.Options.class);
    run(LatestChanges.build(options, source(options), topic));
    until(
        () ->
            published().stream()
                .anyMatch(message -> message.at("/entries/0/value").asText().equals("v50")));
    assertThat(published()).hasSizeLessThan(50);
  }

  /**
   * Cancels a job that has changes in hand, and starts the next from the last position known to be
   * delivered.
   */
  private void audit(
      Function<ChangeStreamOptions, ChangeSink> sink, Callable<List<String>> delivered)
      throws Exception {
    Set<String> written = new HashSet<>();
    Callable<Set<String>> accounted =
        () -> {
          Set<String> entries = new HashSet<>(delivered.call());
          deadLetters().stream()
              .map(letter -> ChangeJsonReader.read(letter.get("message")))
              .forEach(
                  change ->
                      entries.add(
                          change.rowKey().toStringUtf8() + " " + change.entries().get(0).kind()));
          return entries;
        };
    PipelineResult first = stream(freshInstant(), sink);
    write("before", written);
    until(() -> accounted.call().containsAll(written));
    Instant safe = freshInstant();
    write("during", written);
    first.cancel();

    write("after", written);
    shop.rows.mutate(
        bytes("binary"),
        List.of(Mutations.set("cf", bytes("q"), 1_772_359_200_123_000L, ByteString.fromHex("ff"))));
    shop.rows.mutate(bytes("after0"), List.of(Mutations.deleteFamily("cf")));
    written.addAll(List.of("binary SET_CELL", "after0 DELETE_FAMILY"));
    stream(safe, sink);
    until(() -> accounted.call().containsAll(written));
    assertThat(accounted.call()).isEqualTo(written);
    assertThat(deadLetters()).hasSizeLessThanOrEqualTo(4);
  }

  private static void write(String prefix, Set<String> written) {
    for (int i = 0; i < 60; i++) {
      shop.write(prefix + i);
      written.add(prefix + i + " SET_CELL");
    }
  }

  /** A whole millisecond, as the connector keeps, that is after every write so far. */
  private static Instant freshInstant() throws InterruptedException {
    Thread.sleep(2);
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }

  private PipelineResult stream(Instant start, Function<ChangeStreamOptions, ChangeSink> sink) {
    ChangeStreamOptions options = options(position(start));
    Pipeline pipeline = Pipeline.create(options);
    pipeline.apply(source(options)).apply(sink.apply(options));
    return run(pipeline);
  }

  private PipelineResult run(Pipeline pipeline) {
    PipelineResult job = pipeline.run();
    PacedDriver.install(job, new StatusFiles(dir), new HeldRecords(Optional::empty));
    jobs.add(job);
    return job;
  }

  private static ReadChanges source(SourceOptions options) {
    return ReadChanges.from(options).withConnector(new LoopbackClients(bigtable)::applyTo);
  }

  private static String position(Instant start) {
    return "--bigtableChangeStreamStartTimestamp="
        + start
        + " --bigtableChangeStreamName="
        + UUID.randomUUID();
  }

  private ChangeStreamOptions options(String more) {
    return ChangeStreamTemplate.parse(arguments(more));
  }

  private String[] arguments(String more) {
    return ("--runner=DirectRunner --blockOnRun=false --targetParallelism=16 --project=demo-project"
                + " --bigtableReadInstanceId=shop --bigtableReadTableId=orders"
                + " --bigtableChangeStreamAppProfile=default --dlqDirectory=gs://out/dead"
                + " --gcsUploadBufferSizeBytes=8388608"
                + " --credentialFactoryClass=org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory"
                + " --gcsEndpoint="
            + rest.url()
            + "/storage/v1/ "
            + more)
        .split(" ");
  }

  private List<JsonNode> published() {
    pubSub
        .pull(SUBSCRIPTION, 1000)
        .forEach(
            delivery -> published.add(Json.parse(delivery.getMessage().getData().toByteArray())));
    return published;
  }

  private List<JsonNode> deadLetters() {
    return lines("dead/severe/");
  }

  private List<JsonNode> lines(String prefix) {
    return storage.list("out", prefix).stream()
        .flatMap(file -> file.content().toStringUtf8().lines())
        .map(line -> Json.parse(line.getBytes(UTF_8)))
        .toList();
  }

  private void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> {
              PipelineResult newest = jobs.get(jobs.size() - 1);
              if (newest.getState() == PipelineResult.State.FAILED) {
                newest.waitUntilFinish();
              }
              return condition.call();
            });
  }
}
