package dev.freshet.bench.coldstart;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.freshet.bench.Benchmark;
import dev.freshet.bench.Median;
import dev.freshet.bench.Result;
import dev.freshet.bench.coldstart.Starter.Sample;
import dev.freshet.sandbox.SandboxSettings;
import dev.freshet.sandbox.functions.Invoker;
import dev.freshet.simulation.wired.WiredSimulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "cold-start",
    description =
        "From process start to a deploy that launches, an alert that scales and a tick, each beside"
            + " an empty function, on one core. Needs Linux, with taskset.")
public final class ColdStart extends Benchmark {
  private static final String EMPTY = EmptyFunction.class.getName();

  @Option(names = "--rounds", description = "Starts of each kind. Default: ${DEFAULT-VALUE}.")
  private int rounds = 9;

  @Option(names = "--invoker", description = "1.4.1 or 2.0.2. Default: ${DEFAULT-VALUE}.")
  private String release = "2.0.2";

  @Option(names = "--java-options", description = "In place of those that Terraform sets.")
  private String javaOptions = "";

  private final List<Result> times = new ArrayList<>();
  private final Map<String, Map<String, Long>> memory = new LinkedHashMap<>();
  private final Map<String, Map<String, Long>> cpu = new LinkedHashMap<>();

  @Override
  protected Report measure() throws IOException, InterruptedException {
    Path home = Path.of(System.getProperty("freshet.home"));
    Path dir = Files.createTempDirectory("freshet-cold-start");
    Starter starter =
        new Starter(
            new Invoker(Invoker.jar(home, release), Invoker.HTTP),
            javaOptions.isEmpty() ? deployedOptions(home) : javaOptions,
            dir);
    Path jar = SandboxSettings.of(home, dir, Map.of()).functionJar();
    for (FirstDelivery kind : FirstDelivery.values()) {
      System.err.println("Measuring the " + kind.label());
      try (WiredSimulation sim =
          new WiredSimulation(dir.resolve(kind.label()), FirstDelivery.PAST)) {
        measure(kind, sim, starter, jar);
      }
    }
    MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    return new Report(
        times,
        Map.of(
            "peakMemoryMB", memory,
            "cpuMillis", cpu,
            "invoker", release,
            "javaOptions", starter.javaOptions()),
        true);
  }

  /** The first round only warms the stand-in services and the file cache. */
  private void measure(FirstDelivery kind, WiredSimulation sim, Starter starter, Path jar)
      throws IOException, InterruptedException {
    Path emptyJar = emptyJar(starter.dir());
    List<Sample> values = new ArrayList<>();
    List<Sample> baselines = new ArrayList<>();
    sim.services().dataflow().setQuotas(rounds + 25, 1000);
    kind.prepare(sim, rounds + 1);
    for (int round = 0; round <= rounds; round++) {
      FirstDelivery.Turn turn = kind.next(sim, round);
      Sample baseline =
          starter.start(emptyJar, EMPTY, sim.environment(), kind.trigger(), turn.delivery());
      Sample value =
          starter.start(
              jar, kind.trigger().entryPoint(), sim.environment(), kind.trigger(), turn.delivery());
      if (!turn.done().getAsBoolean()) {
        throw new IOException(
            "The %s had no effect; see the logs in %s".formatted(kind.label(), starter.dir()));
      }
      if (round > 0) {
        values.add(value);
        baselines.add(baseline);
      }
    }
    times.add(
        new Result(
            kind.label(),
            Median.of(values, Sample::millis),
            Median.of(baselines, Sample::millis),
            "ms"));
    memory.put(kind.label(), pair(most(values), most(baselines)));
    cpu.put(
        kind.label(),
        pair(Median.of(values, Sample::cpuMillis), Median.of(baselines, Sample::cpuMillis)));
  }

  private static Map<String, Long> pair(double value, double baseline) {
    return Map.of("value", Math.round(value), "baseline", Math.round(baseline));
  }

  private static double most(List<Sample> samples) {
    return samples.stream().mapToDouble(Sample::megabytes).max().orElseThrow();
  }

  private static String deployedOptions(Path home) throws IOException {
    return Files.readString(home.resolve("terraform/modules/functions/main.tf"))
        .replaceFirst("(?s).*JAVA_TOOL_OPTIONS\\s*=\\s*\"([^\"]*)\".*", "$1");
  }

  private static Path emptyJar(Path dir) throws IOException {
    Path jar = dir.resolve("empty.jar");
    String entry = EMPTY.replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(entry));
      Resources.copy(Resources.getResource(entry), out);
    }
    return jar;
  }
}
