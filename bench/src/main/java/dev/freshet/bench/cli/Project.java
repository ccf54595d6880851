package dev.freshet.bench.cli;

import dev.freshet.bench.cli.CommandTimer.Ending;
import dev.freshet.bench.cli.CommandTimer.Timing;
import dev.freshet.cli.sandbox.SandboxData;
import dev.freshet.demo.ControlledSandbox;
import dev.freshet.google.GoogleCloud;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A sandbox and a folder at one scale, in which commands run. Launches are held and the tick is
 * off, so that only the command and the request function are at work.
 */
final class Project implements Closeable {
  private static final Pattern SCALED = Pattern.compile("\\{(\\d+)}");

  private final Path script;
  private final Path dir;
  private final Inputs inputs;
  private final ControlledSandbox sandbox;
  private final Past past;
  private Instant start = Instant.EPOCH;

  Project(Path script, Path dir, Inputs inputs) throws IOException, InterruptedException {
    this.script = script;
    this.dir = Files.createDirectories(dir);
    this.inputs = inputs;
    inputs.write(dir);
    sandbox = new ControlledSandbox(dir.resolve("sandbox"), SandboxData.NONE);
    past = new Past(sandbox.sandbox(), inputs);
    past.addTables();
  }

  /** The pipeline copy is frozen, so that an upgrade of it stays one that can be called off. */
  void fill() throws IOException, InterruptedException {
    sandbox.sandbox().services().dataflow().faults().holdLaunches(true);
    sandbox.sandbox().services().scheduler().pause();
    start = Instant.now();
    past.addChanges();
    for (String words :
        List.of(
            "sandbox add data.yaml",
            "deploy orders.yaml --no-wait",
            "deploy rows.yaml --no-wait",
            "deploy typed.yaml --no-wait",
            "deploy copy.yaml --no-wait",
            "freeze copy",
            // The first one makes the archive of classes that later commands start from.
            "status orders")) {
      run(words, Ending.SUCCEEDS);
    }
    try (GoogleCloud google = GoogleCloud.from(sandbox.sandbox().environment())) {
      past.addFleet(google.store());
      past.addHistory(google.store());
      past.addMetrics(google.deployment().name());
    }
  }

  /** First puts back what an earlier run used up. */
  Timing time(Case timed) throws IOException, InterruptedException {
    Files.deleteIfExists(dir.resolve(Inputs.NEW_SPEC));
    past.addDeadLetters();
    if (!timed.before().isEmpty()) {
      run(timed.before(), Ending.SUCCEEDS);
    }
    return run(timed.words(), timed.ending());
  }

  private Timing run(String words, Ending ending) throws IOException, InterruptedException {
    String filled =
        SCALED
            .matcher(words.replace("{start}", start.toString()))
            .replaceAll(number -> "" + Integer.parseInt(number.group(1)) * inputs.scale());
    ProcessBuilder command = new ProcessBuilder(script.toString()).directory(dir.toFile());
    command.command().addAll(List.of(filled.split(" ")));
    command.environment().putAll(sandbox.sandbox().environment());
    return CommandTimer.time(command, ending);
  }

  @Override
  public void close() throws IOException {
    sandbox.close();
  }
}
