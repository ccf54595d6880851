package dev.freshet.cli.requests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.reflect.Reflection;
import dev.freshet.api.event.EventType;
import dev.freshet.api.text.Json;
import dev.freshet.cli.Run;
import dev.freshet.cli.command.Subcommand;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.Shell;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.query.Pipelines;
import dev.freshet.sandbox.dataflow.Dataflow;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.LaunchRequest;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.wired.WiredSimulation;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class WaitingTest {
  private WiredSimulation sim;

  @BeforeEach
  void deploy(@TempDir Path dir) throws IOException {
    sim = new WiredSimulation(dir, Duration.ofHours(1));
    sim.request(WiredSimulation.deployRequest("orders", ""));
    sim.step();
  }

  @AfterEach
  void stop() throws IOException {
    sim.close();
  }

  @Test
  void theTimeoutAlsoEndsTheWaitForAnAnswer() {
    Run run = Run.of(sim.environment(), "", "freeze", "orders", "--timeout=1s");

    assertThat(run.exitStatus()).isEqualTo(Subcommand.FAILED);
    assertThat(run.err()).contains("has not answered", "in 1s.");
    sim.answerRequests();
    assertThat(sim.status("orders").frozen()).isTrue();
  }

  @Test
  void aPassingFailureJustAfterTheAnswerDoesNotFailTheCommand() throws InterruptedException {
    GoogleCloud google = sim.google();
    AtomicBoolean down = new AtomicBoolean(true);
    StateStore flaky =
        Reflection.newProxy(
            StateStore.class,
            (proxy, method, args) -> {
              if (down.getAndSet(false)) {
                throw CloudException.unavailable("injected");
              }
              return method.invoke(google.store(), args);
            });

    assertThat(follow(flaky, Goal.ANSWER).succeeded()).isTrue();
  }

  @Test
  void aRestartDoesNotWaitForANameThatIsTaken() throws InterruptedException {
    String theirs = takeTheName();

    ProgressWatcher.Ending ending = send("restart", Goal.RESTARTED);

    assertThat(ending.succeeded()).isFalse();
    assertThat(ending.message()).contains(theirs, "stop it");
  }

  @Test
  void aDeletionEndsThoughSomeoneElsesJobHoldsItsRowsBack() throws InterruptedException {
    String theirs = takeTheName();

    ProgressWatcher.Ending ending = send("delete", Goal.DELETED);

    assertThat(ending.succeeded()).isTrue();
    assertThat(ending.message()).contains("old checkpoints stay", theirs);
    sim.services().dataflow().cancel(DemoProject.LOCATION, theirs, false);
    sim.stepUntil(
        "their removal",
        () -> !sim.google().pipelines().require("orders").hasCheckpointsToRemove());
    assertThat(follow(sim.google().store(), Goal.DELETED).message())
        .isEqualTo("orders is deleted.");
  }

  /** Gives the id of the job that takes it. */
  private String takeTheName() {
    sim.stepUntil("health", () -> sim.status("orders").good());
    Dataflow dataflow = sim.services().dataflow();
    JobFacts own = dataflow.jobs().get(0);
    LaunchRequest launch = own.request();

    Map<String, String> parameters = new HashMap<>(launch.parameters());
    parameters.put("bigtableChangeStreamName", "theirs");
    LaunchRequest byHand =
        new LaunchRequest(
            "orders", launch.template(), parameters, launch.environment().withoutLabels());
    String theirs = dataflow.usurp(own, "Workflow failed", byHand).getId();
    sim.stepUntil("a page", () -> sim.status("orders").concerns().contains("name-taken"));
    return theirs;
  }

  private ProgressWatcher.Ending send(String action, Goal goal) throws InterruptedException {
    sim.request(Json.write(Map.of("action", action, "name", "orders")));
    sim.step();
    return follow(sim.google().store(), goal);
  }

  /** From the last request that was accepted. */
  private ProgressWatcher.Ending follow(StateStore store, Goal goal) throws InterruptedException {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Shell shell = new Shell(Map.of(), InputStream.nullInputStream(), nowhere, nowhere, false);
    return new ProgressWatcher(
            new Pipelines(sim.google().deployment(), sim.google().cloud(), store),
            new Console(shell, false),
            Iterables.getLast(sim.events("orders", EventType.ACCEPTED)))
        .follow(goal, Duration.ofHours(1));
  }
}
