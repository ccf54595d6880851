package dev.freshet.bench.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.freshet.bench.Benchmark;
import dev.freshet.bench.Median;
import dev.freshet.bench.Result;
import dev.freshet.bench.cli.CommandTimer.Ending;
import dev.freshet.bench.cli.CommandTimer.Timing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "cli",
    description =
        "Times each command of ./freshet at ten times its usual size, beside the usual. One that"
            + " has no size is beside a bare picocli program.")
public final class CliBenchmark extends Benchmark {
  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Runs of each at each size (default: 3).")
  private int rounds = 3;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Only commands that begin with a match.")
  private Pattern only = Pattern.compile("");

  private final Path home = Path.of(System.getProperty("freshet.home", ".")).toAbsolutePath();
  private final List<Result> times = new ArrayList<>();
  private final List<Result> cpu = new ArrayList<>();

  @Override
  protected Report measure() throws IOException, InterruptedException {
    Path dir = Files.createTempDirectory("freshet-bench-");
    Path script = home.resolve("freshet");
    try (Project usual = new Project(script, dir.resolve("usual"), new Inputs(1));
        Project large = new Project(script, dir.resolve("large"), new Inputs(10))) {
      usual.fill();
      large.fill();
      for (Case timed : Case.ALL) {
        if (only.matcher(timed.words()).lookingAt()) {
          compare(timed, usual, large, dir);
        }
      }
    } finally {
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    times.addAll(cpu);
    return new Report(times, Map.of("untimed", Case.UNTIMED), true);
  }

  /** The two take turns, so that a busy moment slows both alike. */
  private void compare(Case timed, Project usual, Project large, Path dir)
      throws IOException, InterruptedException {

    boolean sized = !timed.size().isEmpty();
    List<Timing> values = new ArrayList<>();
    List<Timing> baselines = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      baselines.add(sized ? usual.time(timed) : CommandTimer.time(bare(dir), Ending.SUCCEEDS));
      values.add((sized ? large : usual).time(timed));
    }
    String name = "%s (%s)".formatted(timed.words(), sized ? timed.size() : "beside picocli");
    Result time =
        new Result(
            name, Median.of(values, Timing::millis), Median.of(baselines, Timing::millis), "ms");
    System.err.printf("%s: %.0f ms beside %.0f%n", name, time.value(), time.baseline());
    times.add(time);
    if (values.get(0).cpuMillis().isPresent()) {
      ToDoubleFunction<Timing> used = timing -> timing.cpuMillis().orElseThrow();
      cpu.add(
          new Result(name + ", CPU", Median.of(values, used), Median.of(baselines, used), "ms"));
    }
  }

  /** It has the same JVM options as the script, and only picocli on its class path. */
  private ProcessBuilder bare(Path dir) {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            home.resolve("bench/target/classes")
                + File.pathSeparator
                + home.resolve("bench/target/lib/picocli-" + CommandLine.VERSION + ".jar"),
            BarePicocli.class.getName(),
            "--help")
        .directory(dir.toFile());
  }
}
