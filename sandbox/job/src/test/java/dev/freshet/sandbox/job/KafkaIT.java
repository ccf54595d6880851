package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import dev.freshet.columns.Columns;
import dev.freshet.consumer.Replica;
import dev.freshet.consumer.Store;
import dev.freshet.pipeline.backfill.Backfill;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.Snapshot;
import dev.freshet.pipeline.format.Formats;
import dev.freshet.pipeline.rows.RowReader;
import dev.freshet.pipeline.sink.kafka.KafkaCluster;
import dev.freshet.pipeline.sink.kafka.KafkaSink;
import dev.freshet.pipeline.sink.kafka.KafkaTopic;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.dataflow.Execution;
import dev.freshet.sandbox.dataflow.JobLaunch;
import dev.freshet.sandbox.jobs.jvm.JvmJobs;
import dev.freshet.sandbox.transport.CallLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Kafka sink against a real broker. */
class KafkaIT {
  private static Workbench bench;
  private static Broker broker;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    broker = new Broker(dir);
    bench = new Workbench(InstantSource.system(), dir);
  }

  @AfterAll
  static void stop() throws IOException {
    broker.close();
    bench.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "SCRAM_SHA_512", "CERTIFICATE"})
  void aWorkerSignsInThroughTlsAndNoSecretIsInTheGraphOrTheLog(KafkaCluster.Auth auth)
      throws Exception {
    broker.createTopic(auth.name(), Map.of());
    String credential =
        Map.of(
                "PLAIN",
                Broker.PASSWORD + "\n",
                "SCRAM_SHA_512",
                "scrambled",
                "CERTIFICATE",
                broker.pem(true))
            .get(auth.name());
    KafkaCluster cluster =
        new KafkaCluster(
            auth == KafkaCluster.Auth.CERTIFICATE ? broker.withCertificates : broker.withPasswords,
            auth,
            Broker.USER,
            bench.secret("credential", credential),
            bench.secret("trust", broker.pem(false)));
    KafkaSink sink =
        new KafkaSink(
            new KafkaTopic(cluster, auth.name(), 1_000_000),
            Formats.freshet(),
            bench.deadLetters());
    Queue<String> log = new ConcurrentLinkedQueue<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            log.add(String.valueOf(line.getMessage()));
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger.getLogger("").addHandler(handler);

    bench.send(List.of(Samples.change(ChangeEntry.setCell("d", bytes("q"), 0, bytes("v")))), sink);

    Logger.getLogger("").removeHandler(handler);
    assertThat(broker.records(auth.name()))
        .singleElement()
        .satisfies(
            record -> {
              assertThat(record.key()).asString().isEqualTo("row");
              assertThat(record.headers())
                  .extracting(header -> header.key() + "=" + new String(header.value(), UTF_8))
                  .containsExactly("table=orders", "type=user");
            });
    assertThat(log + new String(SerializableUtils.serializeToByteArray(sink), UTF_8))
        .contains("ProducerConfig values")
        .doesNotContain("s3cret", "scrambled", "PRIVATE KEY");
  }

  @Test
  void googlesLoginHandlerIsOnTheWorkersClassPath() throws ClassNotFoundException {
    assertThat(AuthenticateCallbackHandler.class)
        .isAssignableFrom(
            Class.forName("com.google.cloud.hosted.kafka.auth.GcpLoginCallbackHandler"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBackfillCutsWhatIsAboveTheBrokersLimitAndAConsumerJoinsIt(boolean rowsShape)
      throws Exception {
    TableName table = bench.newTable();
    broker.createTopic(table.table(), Map.of("max.message.bytes", "50000"));
    byte[] large = new byte[300_000];
    new Random(0).nextBytes(large);
    Rows rows = bench.front.bigtable().rows(table, "default");
    rows.mutate(bytes("large"), List.of(Mutations.set("d", "q", ByteString.copyFrom(large))));
    IntStream.range(0, 500)
        .forEach(
            i ->
                rows.mutate(
                    bytes("small" + i), List.of(Mutations.set("d", "q", bytes("v".repeat(200))))));
    KafkaTopic topic =
        new KafkaTopic(
            new KafkaCluster(broker.plain, KafkaCluster.Auth.NONE, "", null, null),
            table.table(),
            1_000_000);

    bench.run(
        pipeline ->
            new Backfill(
                    new RowReader(bench.source(table), Columns.NONE, ChangeFilter.parse("", "")),
                    rowsShape,
                    new Snapshot("shop", table.table(), "scan", "", Instant.EPOCH),
                    5_000)
                .writeTo(pipeline, new KafkaSink(topic, Formats.freshet(), bench.deadLetters())));

    Replica copy = new Replica(Store.inMemory());
    for (ConsumerRecord<byte[], byte[]> record : broker.records(table.table())) {
      copy.accept(new String(record.value(), UTF_8));
    }
    assertThat(copy.isComplete("scan")).isTrue();
    assertThat(copy.row("large".getBytes(UTF_8)).orElseThrow().cells().get(0).value())
        .isEqualTo(ByteBuffer.wrap(large));
  }

  @Test
  void aLimitThatWorkersMayNotReadIsFoundByRetrying() throws Exception {
    broker.createTopic("hidden", Map.of("max.message.bytes", "150000"));
    broker.hideSettings("hidden");
    ByteString large = bytes("x".repeat(400_000));
    Change change = Samples.change(ChangeEntry.setCell("d", bytes("q"), 0, large));
    KafkaSink sink =
        new KafkaSink(
            new KafkaTopic(
                new KafkaCluster(broker.plain, KafkaCluster.Auth.NONE, "", null, null),
                "hidden",
                1_000_000),
            Formats.freshet(),
            bench.deadLetters());

    // Dataflow tries a failed bundle again.
    int failures = 0;
    while (failures < 5 && catchThrowable(() -> bench.send(List.of(change), sink)) != null) {
      failures++;
    }

    assertThat(failures).isBetween(1, 3);
    Replica copy = new Replica(Store.inMemory());
    broker.records("hidden").forEach(record -> copy.accept(new String(record.value(), UTF_8)));
    assertThat(copy.row("row".getBytes(UTF_8)).orElseThrow().cells().get(0).value())
        .isEqualTo(large.asReadOnlyByteBuffer());
  }

  /** A job's JVM reads the sandbox's change stream through Beam's connector. */
  @Test
  void aBrokerThatIsKilledHoldsTheStreamBackAndLosesNothing() throws Exception {
    TableName table = bench.newTable();
    broker.createTopic(table.table(), Map.of());
    Rows rows = bench.front.bigtable().rows(table, "default");
    int[] written = {0};
    Runnable write =
        () ->
            IntStream.range(0, 20)
                .forEach(
                    i ->
                        rows.mutate(
                            bytes("row" + i % 7),
                            List.of(
                                Mutations.set(
                                    "private",
                                    bytes("n"),
                                    1000,
                                    bytes(Integer.toString(written[0]++))))));
    try (JvmJobs jobs =
        new JvmJobs(
            bench.front,
            CallLog.Recorder.NOBODY,
            Path.of("target/freshet-sandbox-job.jar").toAbsolutePath(),
            bench.dir,
            Map.of())) {
      Execution job =
          jobs.start(
              new JobLaunch(
                  "kafka",
                  "demo-project",
                  "",
                  Map.of(
                      "bigtableReadInstanceId",
                      "shop",
                      "bigtableReadTableId",
                      table.table(),
                      "bigtableChangeStreamAppProfile",
                      "default",
                      "bigtableChangeStreamStartTimestamp",
                      Instant.now().toString(),
                      "kafkaBrokers",
                      broker.plain,
                      "kafkaTopic",
                      table.table(),
                      "kafkaAuth",
                      "NONE"),
                  false));
      write.run();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> broker.records(table.table()).size() == written[0]);

      broker.close();
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(300))
          .until(
              () -> {
                write.run();
                return job.progress().systemLag().toSeconds() >= 6;
              });
      assertThat(job.progress().watermark().orElse(Instant.MIN))
          .isBefore(Instant.now().minusSeconds(3));
      broker.start();
      write.run();

      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> broker.records(table.table()).size() >= written[0]);
    }

    Map<String, List<Integer>> byRow = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : broker.records(table.table())) {
      byRow
          .computeIfAbsent(new String(record.key(), UTF_8), key -> new ArrayList<>())
          .add(new ObjectMapper().readTree(record.value()).at("/entries/0/value").asInt());
    }
    assertThat(byRow.values())
        .allSatisfy(values -> assertThat(values.stream().distinct().toList()).isSorted());
    assertThat(byRow.values().stream().flatMap(List::stream).distinct()).hasSize(written[0]);
  }
}
