package dev.freshet.sandbox.dataflow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The {@code environment} of a launch. As on the wire, 0 workers means not set.
 *
 * @param other the fields that change nothing in the sandbox, such as {@code machineType}
 */
public record LaunchEnvironment(
    int numWorkers,
    int maxWorkers,
    List<String> experiments,
    List<String> pipelineOptions,
    Map<String, String> labels,
    Map<String, String> other) {
  public static final LaunchEnvironment EMPTY =
      new LaunchEnvironment(0, 0, List.of(), List.of(), Map.of(), Map.of());

  public LaunchEnvironment {
    experiments = List.copyOf(experiments);
    pipelineOptions = List.copyOf(pipelineOptions);
    labels = Map.copyOf(labels);
    other = Map.copyOf(other);
  }

  /** As a person would give it, so that Freshet does not take the job for its own. */
  public LaunchEnvironment withoutLabels() {
    return new LaunchEnvironment(
        numWorkers, maxWorkers, experiments, pipelineOptions, Map.of(), other);
  }

  /** Empty when Dataflow is to choose. */
  String zone() {
    return other.getOrDefault("workerZone", other.getOrDefault("zone", ""));
  }

  /** Fills what is not set from a template's defaults. */
  LaunchEnvironment orElse(LaunchEnvironment defaults) {
    Map<String, String> merged = new HashMap<>(defaults.other);
    merged.putAll(other);
    return new LaunchEnvironment(
        numWorkers == 0 ? defaults.numWorkers : numWorkers,
        maxWorkers == 0 ? defaults.maxWorkers : maxWorkers,
        experiments.isEmpty() ? defaults.experiments : experiments,
        pipelineOptions.isEmpty() ? defaults.pipelineOptions : pipelineOptions,
        labels.isEmpty() ? defaults.labels : labels,
        merged);
  }
}
