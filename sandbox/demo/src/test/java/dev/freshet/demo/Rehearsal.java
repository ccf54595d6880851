package dev.freshet.demo;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.cli.Run;
import dev.freshet.cli.sandbox.SandboxData;
import dev.freshet.demo.clients.Gcloud;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A sandbox, used only through the commands that the manual gives. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
abstract class Rehearsal {
  static final String TOPIC = "sink: {type: pubsub, topic: orders-changes}";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path dir;

  private ControlledSandbox sandbox;

  @BeforeEach
  void start() throws IOException, InterruptedException {
    sandbox = new ControlledSandbox(dir, SandboxData.NONE);
  }

  @AfterEach
  void stop() throws IOException {
    sandbox.close();
  }

  Run attempt(String words) {
    return Run.of(sandbox.sandbox().environment(), "", words.split(" "));
  }

  String freshet(String words) {
    return attempt(words).succeeded().out();
  }

  String gcloud(String words) throws IOException {
    Gcloud.assumeInstalled();
    return Gcloud.run(sandbox.sandbox().environment(), dir, words.split(" "));
  }

  void inject(String incident) {
    freshet("sandbox inject " + incident);
  }

  void clear() {
    freshet("sandbox clear");
  }

  Path spec(String... lines) throws IOException {
    return Files.writeString(
        dir.resolve("orders.yaml"),
        "name: orders\nsource: {instance: shop, table: orders}\n" + String.join("\n", lines));
  }

  JsonNode status() {
    return attempt("status orders --json").succeeded().json();
  }

  /** Gives what doctor says of it. */
  String raised(String concern) {
    return eventually(concern, () -> doctor(concern), lines -> !lines.isEmpty());
  }

  void ends(String concern) {
    eventually("no " + concern, () -> doctor(concern), String::isEmpty);
  }

  void opens(String alert) {
    eventually(alert, this::alerts, open -> open.contains(alert));
  }

  void closes(String alert) {
    eventually("no " + alert, this::alerts, open -> !open.contains(alert));
  }

  List<String> alerts() {
    return attempt("sandbox alerts --json").succeeded().json().findValuesAsText("name");
  }

  static <T> T eventually(String what, Callable<T> reading, Predicate<T> wanted) {
    return await(what)
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(2))
        .until(reading, wanted);
  }

  private String doctor(String concern) {
    return attempt("doctor orders")
        .out()
        .lines()
        .filter(line -> line.startsWith(concern + ":"))
        .collect(Collectors.joining("\n"));
  }
}
