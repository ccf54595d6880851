package dev.freshet.cli.sandbox;

import dev.freshet.cli.command.Arguments;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.command.Subcommand;
import dev.freshet.cli.shell.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sandbox",
    subcommands = {
      SandboxCall.Add.class,
      CreateCommand.class,
      WriteCommand.class,
      SandboxCall.Load.class,
      ReadCommand.class,
      InjectCommand.class,
      SandboxCall.Alerts.class,
      SandboxCall.Clear.class
    },
    header = "Run a stand-in for Google Cloud on this machine, until stopped.",
    description =
        "It runs the real functions and pipeline, and holds the table shop/orders, the topic"
            + " orders-changes and whatever you add.",
    footer =
        "%nExample: freshet sandbox --dir /tmp/freshet%n  then, in another shell: ."
            + " /tmp/freshet/env")
public final class SandboxCommand extends Subcommand {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where to write env and the logs. Needed to start one.")
  private @Nullable Path dir;

  @Option(
      names = "--data",
      paramLabel = "FILE",
      description =
          "Your own tables, rows, topics, datasets, buckets and secrets, in YAML or JSON.")
  private Optional<Path> data = Optional.empty();

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Let pipelines write to this Kafka broker of yours. Repeat it for more.")
  private List<String> kafka = new ArrayList<>();

  @Override
  protected int run(Console console) throws IOException, InterruptedException {
    SandboxRunner runner = SandboxRunner.find();
    if (dir == null) {
      throw Failure.ofInput(
          "Give --dir DIR to start a sandbox, or one of: add, create, write, load, read, inject,"
              + " alerts, clear.");
    }
    runner.serve(
        console,
        dir,
        data.map(SandboxData::load)
            .map(SandboxData::of)
            .orElse(SandboxData.NONE)
            .withKafka(
                kafka.stream()
                    .map(broker -> Arguments.parse("--kafka", broker, SandboxData.KAFKA))
                    .toList()));
    return SUCCESS;
  }
}
