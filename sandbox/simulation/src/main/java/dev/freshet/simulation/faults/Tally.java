package dev.freshet.simulation.faults;

import dev.freshet.api.event.Event;
import dev.freshet.api.text.Text;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How often each fault struck, and each path of the operator's was taken. */
public final class Tally {
  private static final List<String> EVIDENCE =
      List.of(
          "refuses its position",
          "connector throws",
          "gone unwritten",
          "switched off",
          "second time",
          "drain has not finished");

  private final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
  private final Map<String, Long> paths = new HashMap<>();
  private long invocations;

  void count(Fault fault) {
    faults.merge(fault, 1L, Long::sum);
  }

  void count(Event event) {
    paths.merge(path(event), 1L, Long::sum);
  }

  void countInvocation() {
    invocations++;
  }

  void add(Tally other) {
    other.faults.forEach((fault, count) -> faults.merge(fault, count, Long::sum));
    other.paths.forEach((path, count) -> paths.merge(path, count, Long::sum));
    invocations += other.invocations;
  }

  public long invocations() {
    return invocations;
  }

  public Map<String, Long> faults() {
    Map<String, Long> named = new LinkedHashMap<>();
    Arrays.stream(Fault.values())
        .forEach(fault -> named.put(Text.of(fault), faults.getOrDefault(fault, 0L)));
    return named;
  }

  /** By event type; escalations by concern, and stops by their evidence. */
  public Map<String, Long> paths() {
    return new TreeMap<>(paths);
  }

  private static String path(Event event) {
    String type = Text.of(event.type());
    return switch (event.type()) {
      case GAP -> type + ": " + event.details().get("cause");
      case ESCALATED -> type + ": " + event.details().get("concern");
      case LAUNCHING -> type + (event.reason().contains("resuming") ? ": resume" : ": new name");
      case ACCEPTED ->
          event.details().containsKey("path") ? type + ": " + event.details().get("path") : type;
      case DELETED -> type + (event.reason().contains("no longer manages") ? ": job kept" : "");
      case STOPPING ->
          EVIDENCE.stream()
              .filter(event.reason()::contains)
              .findFirst()
              .map(evidence -> type + ": " + evidence)
              .orElse(type);
      default -> type;
    };
  }
}
