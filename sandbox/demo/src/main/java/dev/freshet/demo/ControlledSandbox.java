package dev.freshet.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.MoreExecutors;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.sandbox.SandboxData;
import dev.freshet.cli.sandbox.SandboxRunner;
import dev.freshet.google.GoogleCloud;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.rpc.ServiceException;
import dev.freshet.sandbox.transport.CallLog;
import dev.freshet.sandbox.transport.RestServer;
import dev.freshet.sandbox.transport.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A sandbox with a user's data, and a loopback endpoint through which other commands control it.
 */
public final class ControlledSandbox implements AutoCloseable {
  /** Every bucket here is the user's own, whatever its name. */
  private static final String ANY_BUCKET = "gs://*";

  private final Closer resources = Closer.create();

  /**
   * The endpoint's address goes into the env file, so it opens before the sandbox. Its calls wait
   * on this.
   */
  private final CompletableFuture<Controls> controls = new CompletableFuture<>();

  private final Sandbox sandbox;

  public ControlledSandbox(Path dir, SandboxData data) throws IOException, InterruptedException {
    try {
      RestServer server =
          new RestServer(
              List.of(
                  say("add", Controls::add),
                  say("create", Controls::add),
                  say("write", Controls::write),
                  say("load", Controls::load),
                  say("inject", Controls::inject),
                  say("clear", (ready, unused) -> ready.clear()),
                  route("read", Controls::read),
                  route("alerts", (ready, unused) -> ready.alerts())),
              CallLog.Recorder.NOBODY);
      resources.register(server::close);
      // What writes to the sandbox has to stop before it does.
      Closer writers = Closer.create();
      try {
        sandbox =
            Sandbox.start(
                LocalDeployment.settings(
                    dir,
                    Map.of(SandboxRunner.VARIABLE, server.url()),
                    Stream.concat(Stream.of(ANY_BUCKET), data.kafka().stream()).toList()),
                started -> prepare(started, data, writers));
        resources.register(sandbox::close);
      } finally {
        resources.register(writers);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      try (resources) {
        throw e;
      }
    }
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  private void prepare(Sandbox started, SandboxData data, Closer writers) {
    GoogleCloud google = GoogleCloud.from(started.environment());
    writers.register(google::close);
    OrderWriter orders =
        new OrderWriter(
            google.clients().data(DemoProject.PROJECT, DemoProject.INSTANCE, "default"));
    writers.register(orders::close);
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    writers.register(
        () -> MoreExecutors.shutdownAndAwaitTermination(timer, Duration.ofSeconds(10)));
    Controls ready = new Controls(started, data.kafka(), orders, timer);
    try {
      ready.add(data);
    } catch (ServiceException e) {
      throw Failure.ofInput(String.valueOf(e.getMessage()));
    }
    controls.complete(ready);
  }

  private Route say(String name, BiFunction<Controls, JsonNode, String> action) {
    return route(name, action.andThen(message -> Map.of("message", message)));
  }

  private Route route(String name, BiFunction<Controls, JsonNode, ?> action) {
    return Route.json(
        "POST",
        "/(?<resource>" + name + ")",
        "sandbox",
        name,
        call -> action.apply(controls.join(), call.json()));
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
