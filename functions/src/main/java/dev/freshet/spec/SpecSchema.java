package dev.freshet.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.freshet.input.Document;
import dev.freshet.input.Field;
import dev.freshet.input.Json;
import dev.freshet.input.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The spec's fields, found by noting what {@link Spec#read} asks for, so that none can be missed.
 */
public final class SpecSchema {
  /** Stands in a path for a key that the user chooses. */
  public static final String ANY_NAME = "NAME";

  private SpecSchema() {}

  /** A path comes twice where two sinks read it differently. */
  public static List<Field> fields() {
    Map<List<String>, Field> fields = new LinkedHashMap<>();
    for (Sink.Type type : Sink.Type.values()) {
      // Leads the reader down each branch that depends on what is written.
      String probe =
          "{sink: {type: %s}, scaling: {peaks: {%s: {}}}}".formatted(Text.of(type), ANY_NAME);
      Document.yaml(probe.getBytes(UTF_8))
          .survey(Deployment.NONE::readSpec)
          .forEach(
              field -> fields.putIfAbsent(List.of(field.path(), field.format().expected()), field));
    }
    return List.copyOf(fields.values());
  }

  /**
   * A JSON Schema for editors. It requires only the name, since a deployment may supply the rest.
   */
  public static JsonObject json() {
    JsonObject root = new JsonObject();
    root.addProperty("$schema", "http://json-schema.org/draft-07/schema#");
    root.addProperty("title", "Freshet pipeline");
    closed(root).add("required", Json.tree(List.of("name")));
    child(child(root, "properties"), "$schema");
    for (Field field : fields()) {
      JsonObject properties = child(objectAt(root, field.parent()), "properties");
      properties
          .asMap()
          .merge(
              field.name(),
              describe(field),
              (one, other) -> Json.tree(Map.of("anyOf", List.of(one, other))));
    }
    return root;
  }

  private static JsonObject objectAt(JsonObject root, String path) {
    JsonObject object = root;
    for (String name : path.isEmpty() ? new String[0] : path.split("\\.")) {
      object =
          closed(
              name.equals(ANY_NAME)
                  ? child(child(object, "patternProperties"), ".")
                  : child(child(object, "properties"), name));
    }
    return object;
  }

  private static JsonObject child(JsonObject parent, String name) {
    return parent.asMap().computeIfAbsent(name, unused -> new JsonObject()).getAsJsonObject();
  }

  private static JsonObject closed(JsonObject object) {
    object.add("type", Json.tree(List.of("object", "null")));
    object.addProperty("additionalProperties", false);
    return object;
  }

  private static JsonElement describe(Field field) {
    Map<String, ?> value = new TreeMap<>(field.format().schema());
    Map<String, Object> schema = new LinkedHashMap<>();
    String expected = field.format().expected();
    switch (field.kind()) {
      case VALUE -> {
        schema.put("description", Text.capitalized(expected) + ".");
        schema.putAll(value);
      }
      case LIST -> {
        schema.put("description", "A list. Each item is " + expected + ".");
        // One item may stand without its brackets.
        schema.put("anyOf", List.of(value, new TreeMap<>(Map.of("type", "array", "items", value))));
      }
      case MAP -> {
        schema.put("description", "Named entries. Each is " + expected + ".");
        schema.put("type", List.of("object", "null"));
        schema.put("additionalProperties", value);
      }
    }
    field.writtenDefault().ifPresent(text -> schema.put("default", text));
    return Json.tree(schema);
  }
}
