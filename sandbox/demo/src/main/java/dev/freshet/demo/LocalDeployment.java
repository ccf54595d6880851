package dev.freshet.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.text.Json;
import dev.freshet.cli.command.Failure;
import dev.freshet.sandbox.SandboxSettings;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.DemoDeployment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sandbox's deployment: production's rules on timings short enough to watch. */
public final class LocalDeployment {
  /** The connector writes its checkpoint every 10 s, which sets the floor for the rest. */
  private static final String SHORT_TIMINGS =
      """
      {
        "freshness": {"target": "1m"},
        "scaling": {
          "warmUp": "20s", "cooldown": "15s", "catchUp": "1m", "scaleDownAfter": "20s",
          "lookBack": "1m", "manualPin": "10m"
        },
        "recovery": {
          "rewind": "20s", "launchMargin": "30s", "maxLaunchMargin": "2m", "holdTime": "10s",
          "stuckAfter": "25s", "checkpointTimeout": "90s", "backoff": "5s", "maxBackoff": "30s",
          "trendWindow": "30s"
        },
        "timeouts": {"lease": "30s", "launch": "3m", "update": "5s", "drain": "45s", "cancel": "30s"}
      }
      """;

  private LocalDeployment() {}

  public static SandboxSettings settings(Path dir) {
    return settings(dir, Map.of(), List.of());
  }

  /** With more variables for the env file, and more entries on the allow-list of sinks. */
  static SandboxSettings settings(Path dir, Map<String, String> more, List<String> sinks) {
    String home = System.getProperty("freshet.home");
    if (home == null) {
      throw Failure.ofOperation(
          "The sandbox cannot find its jars; start it through the freshet script.");
    }
    Map<String, String> variables = new HashMap<>(more);
    ObjectNode deployment = Json.read(DemoDeployment.json(SHORT_TIMINGS), ObjectNode.class);
    deployment.put("specFiles", DemoProject.SPEC_FILES);
    ArrayNode allowed = deployment.withArray("/limits/sinks");
    sinks.forEach(allowed::add);
    variables.put(Deployment.VARIABLE, Json.write(deployment));
    return SandboxSettings.of(Path.of(home), dir, variables);
  }
}
