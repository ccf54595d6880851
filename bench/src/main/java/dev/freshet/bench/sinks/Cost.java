package dev.freshet.bench.sinks;

import com.sun.management.OperatingSystemMXBean;
import dev.freshet.bench.Median;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What some changes took: CPU in every thread of this process, kernel included, and time. */
record Cost(double cpuMicrosEach, double perSecond) {
  private static final OperatingSystemMXBean PROCESS =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private static final List<Path> COMPILERS = compilers();

  static Cost of(int changes, Runnable work) {
    long cpu = cpuNanos();
    long start = System.nanoTime();
    work.run();
    return new Cost(
        (cpuNanos() - cpu) / 1e3 / changes, changes * 1e9 / (System.nanoTime() - start));
  }

  static Cost median(List<Cost> rounds) {
    return new Cost(Median.of(rounds, Cost::cpuMicrosEach), Median.of(rounds, Cost::perSecond));
  }

  /**
   * On two cores the JIT compilers work for minutes, at up to a third of a turn's CPU. A job that
   * runs for weeks does not pay that, so they are left out where Linux tells their share.
   */
  private static long cpuNanos() {
    long nanos = PROCESS.getProcessCpuTime();
    for (Path thread : COMPILERS) {
      nanos -= Long.parseLong(read(thread.resolve("schedstat")).split(" ", 2)[0]);
    }
    return nanos;
  }

  /** scripts/bench fixes their number, so none comes or goes. */
  private static List<Path> compilers() {
    File[] threads =
        Objects.requireNonNullElse(new File("/proc/self/task").listFiles(), new File[0]);
    return Stream.of(threads)
        .map(File::toPath)
        .filter(
            thread ->
                Files.exists(thread.resolve("schedstat"))
                    && read(thread.resolve("comm")).contains("CompilerThre"))
        .toList();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException threadHasEnded) {
      return "0";
    }
  }
}
