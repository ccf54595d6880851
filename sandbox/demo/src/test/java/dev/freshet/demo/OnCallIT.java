package dev.freshet.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.cli.Page;
import dev.freshet.cli.Run;
import dev.freshet.cli.sandbox.Incident;
import dev.freshet.cli.sandbox.SandboxData;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigtable.ChangeStream;
import dev.freshet.sandbox.project.DemoProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The on-call commands against the real functions. Launches are held, so no job starts. */
class OnCallIT {
  @TempDir static Path dir;
  private static ControlledSandbox sandbox;

  @BeforeAll
  static void deploy() throws Exception {
    sandbox = new ControlledSandbox(dir, SandboxData.NONE);
    freshet("sandbox inject stuck-launch").succeeded();
    String spec = dir.resolve("orders.yaml").toString();
    freshet("init shop/orders --output", spec).succeeded();
    freshet("doctor", spec).succeeded();
    freshet("deploy --no-wait", spec).succeeded();
  }

  @AfterAll
  static void stop() throws IOException {
    sandbox.close();
  }

  private static Run freshet(String words, String... more) {
    return Run.of(
        sandbox.sandbox().environment(),
        "",
        Stream.concat(Stream.of(words.split(" ")), Stream.of(more)).toArray(String[]::new));
  }

  @Test
  void controlsSayWhatTheyLeaveBehindAndHistoryFiltersThem() {
    assertThat(freshet("freeze orders").succeeded().out()).contains("and frozen");
    assertThat(freshet("status orders").out()).contains("freshet unfreeze orders");
    assertThat(freshet("pin orders --min 10 --max 40 --for 2h").succeeded().out())
        .contains("pinned at 10-40");
    freshet("unpin orders").succeeded();
    freshet("unfreeze orders").succeeded();

    assertThat(
            freshet("history orders --type ACCEPTED --last 2 --json")
                .json()
                .findValuesAsText("reason"))
        .satisfiesExactly(
            first -> assertThat(first).contains("bounds"),
            second -> assertThat(second).contains("acts"));
    assertThat(freshet("history orders --since 1h --type accepted --json").json()).hasSize(5);
    assertThat(freshet("history orders --until 1h --json").json()).isEmpty();
    assertThat(freshet("status orders --watch --for 5s --json").succeeded().out().lines())
        .hasSizeGreaterThan(1)
        .allMatch(line -> Json.read(line, JsonNode.class).path("name").asText().equals("orders"));
    assertThat(freshet("status order").err()).contains("did you mean orders?");
  }

  @Test
  void tailShowsEachChangeOnceAcrossASplitAndAMerge() {
    String since = Instant.now().toString();
    CompletableFuture<Run> tail =
        CompletableFuture.supplyAsync(
            () -> freshet("tail orders --limit 4 --for 1m --json --since " + since));
    freshet("sandbox write a status=paid").succeeded();
    await()
        .until(
            () ->
                sandbox.sandbox().calls().stream()
                    .anyMatch(
                        call ->
                            call.caller().equals(Sandbox.USER)
                                && call.method().equals("ReadChangeStream")));
    freshet("sandbox inject split").succeeded();
    assertThat(freshet("sandbox inject split").exitStatus()).isEqualTo(1);
    freshet("sandbox write b status=paid").succeeded();
    freshet("sandbox write y status=paid").succeeded();
    freshet("sandbox inject merge").succeeded();
    freshet("sandbox write z note=\033[2J").succeeded();

    List<JsonNode> changes =
        tail.join().succeeded().out().lines().map(line -> Json.read(line, JsonNode.class)).toList();
    assertThat(changes)
        .map(change -> change.path("rowKey").asText())
        .containsExactlyInAnyOrder("a", "b", "y", "z");
    assertThat(changes)
        .map(change -> change.at("/entries/0").asText())
        .contains("set cf:note=\"\\033[2J\"");

    freshet("sandbox load 50").succeeded();
    assertThat(
            freshet("tail orders --limit 20 --for 1m")
                .out()
                .lines()
                .filter(line -> line.contains("order#")))
        .hasSizeGreaterThan(10);
    freshet("sandbox load 0").succeeded();
  }

  @Test
  void flagsFindTheOperatorButNeverContradictTheDeployment() throws IOException {
    Map<String, String> bare = new HashMap<>(sandbox.sandbox().environment());
    Path file = Files.writeString(dir.resolve("deployment.json"), bare.remove(Deployment.VARIABLE));

    assertThat(Run.of(bare, "", "list").err()).contains("--terraform");
    assertThat(Run.of(bare, "", "list", "--deployment", file.toString()).succeeded().out())
        .contains("orders");
    assertThat(
            Run.of(
                    bare,
                    "",
                    "plan",
                    dir.resolve("orders.yaml").toString(),
                    "--project=demo-project",
                    "--region=us-central1",
                    "--instance=shop")
                .succeeded()
                .out())
        .contains("Path:");
    assertThat(freshet("delete orders --yes --project other").exitStatus()).isEqualTo(2);
  }

  @Test
  void theManualListsTheIncidentsAndClearEndsThem() throws IOException {
    assertThat(Page.named("sandbox.md").rows("Incident"))
        .map(row -> row.get(0) + " " + row.get(1) + ".")
        .containsExactlyElementsOf(
            Stream.of(Incident.values())
                .map(incident -> Text.of(incident) + " " + incident.effect())
                .toList());
    Page runbook = Page.named("runbook.md");
    assertThat(Page.named("sandbox.md").find("`([-a-z]+)`"))
        .as("Each entry of the runbook can be rehearsed")
        .containsAll(runbook.keys("`concern`"))
        .containsAll(runbook.find("(?m)^### (?!escalation$)(.+)"));

    // Clearing would let the held launch go.
    sandbox
        .sandbox()
        .services()
        .dataflow()
        .faults()
        .failNextLaunches(100, "No job may start in this test.");

    freshet("sandbox inject stream-off").succeeded();
    assertThat(freshet("doctor orders").out()).contains("its change stream is off");
    freshet("sandbox inject outage").succeeded();
    ChangeStream orders = sandbox.sandbox().bigtable().stream(DemoTables.ORDERS);
    assertThatThrownBy(() -> orders.generateInitialPartitions(DemoProject.READ_PROFILE))
        .hasMessageContaining("unavailable");

    freshet("sandbox clear").succeeded();
    freshet("sandbox inject stuck-launch").succeeded();
    assertThat(orders.generateInitialPartitions(DemoProject.READ_PROFILE)).isNotEmpty();
    assertThat(freshet("doctor orders").out()).doesNotContain("its change stream is off");
  }
}
