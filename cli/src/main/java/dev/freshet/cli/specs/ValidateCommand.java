package dev.freshet.cli.specs;

import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.freshet.cli.Console;
import dev.freshet.cli.DeploymentCommand;
import dev.freshet.input.Json;
import dev.freshet.spec.Spec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    header = "Check a spec, and print it with its defaults filled in.",
    description =
        "Makes no call. With a deployment in the environment, its defaults and limits apply.",
    footer = "%nExample: freshet validate orders.yaml")
public final class ValidateCommand extends DeploymentCommand {
  @Parameters(paramLabel = "FILE", description = "A spec in YAML, or in JSON if it ends in .json.")
  private Path file = Path.of("");

  @Override
  protected int run(Console console) {
    Spec spec = SpecFile.read(file, deploymentIfAny(console)).spec();
    JsonElement filled = withoutUnknowns(Json.tree(spec));
    console.result(filled, () -> yaml(filled));
    return SUCCESS;
  }

  /** With no deployment at hand, what only a deployment could fill in is empty. */
  private static JsonElement withoutUnknowns(JsonElement spec) {
    for (JsonElement section : List.of(spec, Json.at(spec, "source"), Json.at(spec, "sink"))) {
      if (section instanceof JsonObject object) {
        object.asMap().values().removeIf(new JsonPrimitive("")::equals);
      }
    }
    return spec;
  }

  private static String yaml(JsonElement spec) {
    try {
      return YAMLMapper.builder()
          .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
          .build()
          .writeValueAsString(Json.read(spec, Map.class))
          .stripTrailing();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
