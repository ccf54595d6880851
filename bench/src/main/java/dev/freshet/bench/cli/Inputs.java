package dev.freshet.bench.cli;

import dev.freshet.sandbox.project.DemoProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The sizes of everything that a command reads, and its files. A scale of 1 is the usual size. */
record Inputs(int scale) {
  static final String NEW_SPEC = "new.yaml";

  private static final String TOPIC = "{type: pubsub, topic: orders-changes}";
  private static final String DATASET = "{type: bigquery, dataset: shop, shape: rows}";

  int pipelines() {
    return 100 * scale;
  }

  int events() {
    return 5_000 * scale;
  }

  /** The sandbox's Monitoring takes no point that is older than 25 hours. */
  int minutesOfMetrics() {
    return 144 * scale;
  }

  int deadLetterFiles() {
    return 100 * scale;
  }

  /** Ten times as many is the most that a spec may have. */
  int columns() {
    return 50 * scale;
  }

  /** Also the rows of shop/orders, and the messages in its topic. */
  int changes() {
    return 1_000 * scale;
  }

  void write(Path dir) throws IOException {
    String columns =
        "columns:\n"
            + lines(columns(), i -> "  c%d: {cell: 'cf:c%d', type: int64}".formatted(i, i));
    for (String name : List.of("orders", "extra", "gone")) {
      Files.writeString(dir.resolve(name + ".yaml"), spec(name, "orders", TOPIC));
    }
    Files.writeString(dir.resolve("rows.yaml"), spec("rows", "orders", DATASET));
    Files.writeString(dir.resolve("typed.yaml"), spec("typed", "wide", TOPIC) + columns);
    String copy = spec("copy", "wide", DATASET) + columns;
    Files.writeString(dir.resolve("copy.yaml"), copy);
    Files.writeString(
        dir.resolve("copy-next.yaml"), copy + "template: " + DemoProject.NEXT_TEMPLATE);
    Files.writeString(
        dir.resolve("data.yaml"),
        "tables:\n bank/accounts:\n  families: [d]\n  rows:\n"
            + lines(200 * scale, i -> "   r%d: {n: v%d}".formatted(i, i)));
    Instant monday = Instant.parse("2027-03-01T00:00:00Z");
    Files.writeString(
        dir.resolve("trace.csv"),
        "time,writes\n"
            + lines(
                7 * 1440 * scale,
                minute ->
                    monday.plusSeconds(60L * minute)
                        + ","
                        + Math.round(1000 + 600 * Math.sin(2 * Math.PI * minute / 1440))));
  }

  private static String spec(String name, String table, String sink) {
    return "name: %s\nsource: {instance: shop, table: %s}\nsink: %s\n".formatted(name, table, sink);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
