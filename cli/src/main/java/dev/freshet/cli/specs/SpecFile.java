package dev.freshet.cli.specs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.api.input.Document;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Spec;
import dev.freshet.cli.command.InputFile;
import dev.freshet.operator.checks.Permits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * A spec that has passed every check that needs no call.
 *
 * @param asWritten what is sent, so that the operator fills in its own deployment's defaults
 */
public record SpecFile(Spec spec, JsonNode asWritten) {
  public static SpecFile read(Path file, Deployment deployment) {
    return InputFile.read(file, unused -> parse(file, deployment));
  }

  private static SpecFile parse(Path file, Deployment deployment) throws IOException {
    Document document = InputFile.document(file);
    Spec spec = document.read(deployment::readSpec, read -> Permits.check(read, deployment));
    return new SpecFile(spec, document.root());
  }

  public Map<String, Object> request(String action) {
    return Map.of("action", action, "pipeline", asWritten);
  }
}
