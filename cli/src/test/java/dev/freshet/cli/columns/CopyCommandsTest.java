package dev.freshet.cli.columns;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.EventType;
import dev.freshet.api.input.Document;
import dev.freshet.api.text.Json;
import dev.freshet.cli.Run;
import dev.freshet.google.Folder;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.wired.WiredSimulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyCommandsTest {
  @TempDir Path dir;
  private WiredSimulation sim;
  private Rows rows;

  @BeforeEach
  void start() throws IOException {
    sim = new WiredSimulation(dir, Duration.ofHours(1));
    rows = sim.cloud().bigtable().rows(DemoTables.ORDERS, "default");
  }

  @AfterEach
  void stop() throws IOException {
    sim.close();
  }

  @Test
  void initProposesColumnsThatDoctorAndPlanAccept() throws IOException {
    for (int number = 0; number < 20; number++) {
      order("order#" + number, ByteString.copyFrom(Longs.toByteArray(100 + number)));
    }
    String spec = dir.resolve("orders.yaml").toString();
    freshet("init", "shop/orders", "--dataset=shop", "--output=" + spec).succeeded();

    JsonNode columns = Document.yaml(Files.readAllBytes(Path.of(spec))).root().path("columns");
    assertThat(columns.at("/total/type").asText()).isEqualTo("int64");
    assertThat(columns.at("/details/type").asText()).isEqualTo("json");
    assertThat(Path.of(spec)).content().containsIgnoringCase("guess");
    freshet("doctor", spec).succeeded();
    assertThat(freshet("plan", spec, "--exit-code").exitStatus()).isEqualTo(3);

    order("order#7", copyFromUtf8("abc"));
    assertThat(freshet("doctor", spec).out()).contains("columns.total", "1 of 20");
  }

  @Test
  void tailShowsTypedRowsAndNothingThatIsWithheld() {
    sim.services().secrets().add("projects/demo-project/secrets/key", copyFromUtf8("k".repeat(32)));
    deploy(
        """
        {name: orders, sink: {type: bigquery, dataset: shop, shape: rows},
         source: {instance: shop, table: orders, only: ['cf:total', 'cf:mail'],
                  hash: {columns: ['cf:mail'], keySecret: projects/demo-project/secrets/key/versions/1}},
         columns: {total: {cell: 'cf:total', type: int64}, mail: {cell: 'cf:mail'}}}
        """);
    Instant since = sim.now();
    order("order#x", ByteString.copyFrom(Longs.toByteArray(4711)));
    sim.pass(Duration.ofMinutes(3));

    assertThat(freshet("tail", "orders", "--since=" + since, "--limit=1").succeeded().out())
        .contains("order#x", "4711")
        .doesNotContain("example.com", "gift");
  }

  @Test
  void tailShowsEachChangedRowInOrderAndStopsAtItsLimit() {
    deploy(
        """
        {name: orders, sink: {type: bigquery, dataset: shop, shape: rows},
         source: {instance: shop, table: orders, only: ['cf:total']},
         columns: {total: {cell: 'cf:total', type: int64}}}
        """);
    Instant since = sim.now();
    // More than are read at once, of which none is to be shown.
    sim.write(250);
    List<String> expected = new ArrayList<>();
    for (int change = 0; change < 250; change++) {
      int number = change * 7 % 60;
      order("row#" + number, ByteString.copyFrom(Longs.toByteArray(number)));
      expected.add("row#" + number + (number == 7 ? " row-deleted " : " row " + number));
    }
    rows.mutate(copyFromUtf8("row#7"), List.of(Mutations.deleteRow()));
    sim.pass(Duration.ofMinutes(3));

    assertThat(
            freshet("tail", "orders", "--since=" + since, "--limit=230", "--json")
                .succeeded()
                .out()
                .lines())
        .map(line -> Json.read(line, JsonNode.class))
        .map(
            row ->
                String.join(
                    " ",
                    row.path("rowKey").asText(),
                    row.path("type").asText(),
                    row.at("/columns/total").asText()))
        .containsExactlyElementsOf(expected.subList(0, 230));
    assertThat(freshet("tail", "orders", "--since=30d").err())
        .contains("Google Cloud answered")
        .doesNotContain("io.grpc");
  }

  @Test
  void aFolderDeletesOnlyTheFilesThatItIsGivenAndPassesOverOneThatIsGone() {
    Folder folder =
        new Folder(sim.google().clients(), "gs://" + DemoProject.WORK_BUCKET + "/letters/");
    List<String> files = Stream.generate(() -> folder.create("{}")).limit(50).toList();
    folder.delete(files.get(1));

    folder.delete(files.subList(1, files.size()));

    assertThat(folder.list()).map(Folder.File::path).containsExactly(files.get(0));
  }

  @Test
  void deadLettersShowInTheStatusAndAreDiscardedOnlyAfterAsking() {
    deploy(
        "{name: orders, source: {instance: shop, table: orders}, sink: {type: pubsub, topic:"
            + " orders-changes}}");
    sim.stepUntil("the present", () -> sim.behind().isZero());
    assertThat(freshet("status", "orders", "--exit-code").exitStatus()).isZero();

    sim.services()
        .storage()
        .put(
            "gs://" + DemoProject.WORK_BUCKET + "/dead-letters/orders/severe/a.jsonl",
            copyFromUtf8("{}"));
    assertThat(freshet("dead-letters", "orders", "--discard").exitStatus())
        .as("with no one to ask")
        .isEqualTo(2);
    assertThat(freshet("dead-letters", "orders").out()).contains("a.jsonl");
    freshet("dead-letters", "orders", "--discard", "--yes").succeeded();
    assertThat(freshet("dead-letters", "orders").out()).contains("no dead letters");
    assertThat(sim.events("orders", EventType.DISCARDED)).hasSize(1);

    freshet("suspend", "orders", "--no-wait").succeeded();
    assertThat(freshet("status", "orders", "--exit-code").exitStatus()).isEqualTo(3);
    freshet("status", "orders").succeeded();
  }

  private void order(String key, ByteString total) {
    rows.mutate(
        copyFromUtf8(key),
        List.of(
            Mutations.set("cf", "total", total),
            Mutations.set("cf", "mail", copyFromUtf8("a@example.com")),
            Mutations.set("cf", "details", copyFromUtf8("{\"gift\": true}"))));
  }

  private void deploy(String spec) {
    sim.request(
        Json.write(
            Map.of("action", "deploy", "pipeline", Document.yaml(spec.getBytes(UTF_8)).root())));
    sim.step();
    assertThat(sim.events("orders", EventType.ACCEPTED)).hasSize(1);
  }

  /** The operator answers requests while the command runs. */
  private Run freshet(String... args) {
    CompletableFuture<Run> run =
        CompletableFuture.supplyAsync(() -> Run.of(sim.environment(), "", args));
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              sim.answerRequests();
              return run.isDone();
            });
    return run.join();
  }
}
