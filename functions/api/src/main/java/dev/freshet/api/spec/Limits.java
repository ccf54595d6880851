package dev.freshet.api.spec;

import dev.freshet.api.input.Fields;
import dev.freshet.api.input.Format;
import java.util.List;
import java.util.Set;

/**
 * What a request may ask for. Whoever can publish one can run code as a worker account, so a list
 * allows only what it names. An entry is a full resource name, or a prefix that ends in {@code *}.
 *
 * @param secrets each use that a secret may be put to, as {@link SecretUse} writes it
 */
public record Limits(
    int maxWorkers,
    List<String> templates,
    List<String> tables,
    List<String> sinks,
    List<String> serviceAccounts,
    List<String> experiments,
    List<String> secrets) {
  /** In one deployment, not counting the deleted. A tick has to visit them all. */
  public static final int PIPELINES = 5_000;

  /** For any one pipeline. */
  public static final int REQUESTS_PER_MINUTE = 300;

  private static final List<String> ANY = List.of("*");

  static final Limits NONE = new Limits(Workers.CEILING, ANY, ANY, ANY, ANY, ANY, ANY);

  /**
   * Experiments and service options that every deployment allows, with any value. None opens a
   * firewall, adds hardware, shows cells to a job's viewers or weakens delivery, as others do.
   */
  private static final Set<String> SAFE_EXPERIMENTS =
      Set.of(
          "automatically_use_created_reservation",
          "block_project_ssh_keys",
          "enable_confidential_compute",
          "enable_dynamic_thread_scaling",
          "enable_google_cloud_heap_sampling",
          "enable_google_cloud_profiler",
          "enable_image_streaming",
          "enable_kms_on_streaming_engine",
          "enable_lineage",
          "enable_portable_runner",
          "enable_secure_boot",
          "enable_stackdriver_agent_metrics",
          "enable_streaming_engine",
          "enable_streaming_engine_resource_based_billing",
          "sdf_checkpoint_after_duration",
          "sdf_checkpoint_after_output_bytes",
          "upload_graph",
          "use_runner_v2",
          "use_unified_worker");

  public Bounds workers() {
    return new Bounds(1, maxWorkers);
  }

  public boolean allowsExperiment(String option) {
    return SAFE_EXPERIMENTS.contains(option.split("=", 2)[0]) || allows(experiments, option);
  }

  public static boolean allows(List<String> list, String name) {
    return list.stream()
        .anyMatch(
            entry ->
                entry.endsWith("*")
                    ? name.startsWith(entry.substring(0, entry.length() - 1))
                    : name.equals(entry));
  }

  static Limits read(Fields fields) {
    return new Limits(
        fields.get("maxWorkers", Format.whole(1, Workers.CEILING), 100),
        fields.list("templates", Format.TEXT),
        fields.list("tables", Format.TEXT),
        fields.list("sinks", Format.TEXT),
        fields.list("serviceAccounts", Format.TEXT),
        fields.list("experiments", Format.TEXT),
        // Terraform always gives this list. A sandbox learns of its secrets only as it runs.
        fields.has("secrets") ? fields.list("secrets", Format.TEXT) : ANY);
  }
}
