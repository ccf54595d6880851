package dev.freshet.cli.selftest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.freshet.api.input.Document;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.text.Json;
import dev.freshet.cli.command.Confirmation;
import dev.freshet.cli.command.DeploymentCommand;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.command.InputFile;
import dev.freshet.cli.shell.Console;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.selftest.Poller;
import dev.freshet.operator.selftest.ScratchResources;
import dev.freshet.operator.selftest.Selftest;
import dev.freshet.operator.selftest.Targets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "selftest",
    header = "Try Freshet's assumptions about Google Cloud in your own project.",
    description =
        "Uses a scratch table and five small jobs, says so first, and removes them afterwards, also"
            + " after Ctrl-C. With --dataset, --key-secret or --kafka it tries those instead, by"
            + " batch jobs that run as the worker account.",
    footer = "%nExamples: freshet selftest%n          freshet selftest --dataset shop")
public final class SelftestCommand extends DeploymentCommand {
  @Option(
      names = "--dataset",
      paramLabel = "DATASET",
      description = "Fill, verify and heal a typed scratch table in this BigQuery dataset.")
  private @Nullable String dataset;

  @Option(
      names = "--key-secret",
      paramLabel = "VERSION",
      description = "Hash a column with this version of a secret.")
  private @Nullable String keySecret;

  @Option(
      names = "--kafka",
      paramLabel = "FILE",
      description = "Send a few rows to a test topic. The file has a Kafka sink's fields, as YAML.")
  private @Nullable Path kafka;

  @Mixin private Confirmation confirmation = new Confirmation();

  @Override
  protected int run(Console console) throws IOException, InterruptedException {
    String name = "freshet-selftest-" + UUID.randomUUID().toString().substring(0, 8);
    Targets targets =
        new Targets(
            Optional.ofNullable(dataset),
            Optional.ofNullable(keySecret),
            Optional.ofNullable(kafka).map(file -> InputFile.read(file, unused -> readSink(file))));
    try (GoogleCloud google = withAnyTable(console.shell().environment())) {
      ScratchResources scratch = scratch(name, google, targets);
      console.say(scratch.describe());
      confirmation.require(console, "Go ahead?");
      Selftest.Report report =
          evenIfStopped(
              new Selftest(
                  scratch,
                  new Poller(InstantSource.system(), () -> Thread.sleep(2000)),
                  console::say));
      console.result(
          report,
          () ->
              report.passed()
                  ? "Every assumption that Freshet relies on held, and nothing is left behind."
                      + (targets.equals(Targets.NONE)
                          ? " For copies, secrets and Kafka, see: freshet selftest --help"
                          : "")
                  : "The self-test did not pass.");
      return report.passed() ? SUCCESS : FAILED;
    }
  }

  static ScratchResources scratch(String name, GoogleCloud google, Targets targets) {
    return ScratchResources.named(
        name, google.deployment(), google.cloud(), new AdminTables(google.clients()), targets);
  }

  private static ObjectNode readSink(Path file) throws IOException {
    Document document = InputFile.document(file);
    if (!document.problems().isEmpty()) {
      throw new InvalidInputException(document.problems());
    }
    if (document.root() instanceof ObjectNode sink) {
      return sink;
    }
    throw Failure.ofInput("--kafka needs a file with a sink's fields, such as brokers and topic.");
  }

  /** The list of tables limits what the operator does for others. This runs as the user. */
  static GoogleCloud withAnyTable(Map<String, String> environment) {
    GoogleCloud given = GoogleCloud.from(environment);
    ObjectNode json =
        Json.read(environment.getOrDefault(Deployment.VARIABLE, ""), ObjectNode.class);
    json.withObject("/limits").putArray("tables").add("*");
    return new GoogleCloud(Deployment.parse(json.toString()), given.clients());
  }

  /** Ctrl-C interrupts the trials, and the JVM then stays until the clean-up is done. */
  private static Selftest.Report evenIfStopped(Selftest selftest) throws InterruptedException {
    Thread trying = Thread.currentThread();
    CountDownLatch done = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (done.getCount() > 0) {
                    trying.interrupt();
                    Uninterruptibles.awaitUninterruptibly(done);
                  }
                }));
    try {
      return selftest.run();
    } finally {
      done.countDown();
    }
  }
}
