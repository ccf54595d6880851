package dev.freshet.bench.cli;

import com.google.common.base.Splitter;
import dev.freshet.cli.command.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Times one process. */
final class CommandTimer {
  private static final Path OWN_FIGURES = Path.of("/proc/self/stat");
  private static final int MILLIS_IN_A_TICK = 10;

  /** How a run should end. */
  enum Ending {
    SUCCEEDS,
    FAILS,
    /** It may find problems, but has no error of its own. */
    REPORTS,
    /** It prints a line when it is ready, and is then stopped. */
    SERVES
  }

  /** Only Linux tells the CPU time, which includes the process's own children. */
  record Timing(double millis, Optional<Double> cpuMillis) {}

  private CommandTimer() {}

  /** Throws if it ends in another way, since a command that gives up early would look fast. */
  static Timing time(ProcessBuilder command, Ending ending)
      throws IOException, InterruptedException {
    Path log = command.directory().toPath().resolve("stderr");
    command
        .redirectError(log.toFile())
        .redirectOutput(
            ending == Ending.SERVES
                ? ProcessBuilder.Redirect.PIPE
                : ProcessBuilder.Redirect.DISCARD);
    Optional<Double> cpuBefore = cpuOfEndedChildren();
    long began = System.nanoTime();
    Process process = command.start();
    boolean expected;
    double millis;
    try {
      expected =
          switch (ending) {
            case SUCCEEDS -> process.waitFor() == Subcommand.SUCCESS;
            case FAILS -> process.waitFor() == Subcommand.FAILED;
            case REPORTS -> process.waitFor() <= Subcommand.FAILED && Files.size(log) == 0;
            case SERVES -> process.inputReader().readLine() != null;
          };
      millis = (System.nanoTime() - began) / 1e6;
    } finally {
      process.destroy();
      process.waitFor();
    }
    if (!expected) {
      throw new IllegalStateException(
          "%s ended with %d:\n%s"
              .formatted(
                  String.join(" ", command.command()), process.exitValue(), Files.readString(log)));
    }
    return new Timing(millis, cpuOfEndedChildren().map(after -> after - cpuBefore.orElseThrow()));
  }

  /** The fields cutime and cstime. */
  private static Optional<Double> cpuOfEndedChildren() throws IOException {
    if (!Files.exists(OWN_FIGURES)) {
      return Optional.empty();
    }
    List<String> fields = Splitter.on(' ').splitToList(Files.readString(OWN_FIGURES));
    return Optional.of(
        MILLIS_IN_A_TICK
            * (Double.parseDouble(fields.get(15)) + Double.parseDouble(fields.get(16))));
  }
}
