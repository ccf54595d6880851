package dev.freshet.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import dev.freshet.input.Json;
import dev.freshet.spec.SourceParameters;
import dev.freshet.state.Version;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A Flex Template's spec file, as it was when it was read. */
public record TemplateSpec(String text, Version.Template summary, Set<String> parameters) {
  public static Optional<TemplateSpec> parse(String text) {
    JsonElement json;
    try {
      json = Json.parse(text);
    } catch (JsonParseException e) {
      return Optional.empty();
    }
    if (Json.text(json, "image").isEmpty()) {
      return Optional.empty();
    }
    Set<String> parameters = new TreeSet<>();
    if (Json.at(json, "metadata/parameters") instanceof JsonArray declared) {
      declared.forEach(parameter -> Json.text(parameter, "name").ifPresent(parameters::add));
    }
    String digest = Hashing.sha256().hashString(json.toString(), UTF_8).toString().substring(0, 16);
    Optional<String> sdkVersion = Json.text(json, "sdkInfo/version");
    return Optional.of(
        new TemplateSpec(
            text,
            new Version.Template(
                digest, sdkVersion, parameters.contains(SourceParameters.OTHER_METADATA_TABLE)),
            parameters));
  }
}
