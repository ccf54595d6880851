package dev.freshet.input;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** A sealed interface as whichever of its records the tag names. */
final class TaggedForm extends TypeAdapter<Object> {
  private final Gson gson;
  private final Class<?> family;

  TaggedForm(Gson gson, Class<?> family) {
    this.gson = gson;
    this.family = family;
  }

  /** The field that a record has beyond its components, if any. */
  static Map<String, String> tagOf(Class<?> record) {
    for (Class<?> family : record.getInterfaces()) {
      TaggedBy tagged = family.getAnnotation(TaggedBy.class);
      if (tagged != null) {
        return Map.of(
            tagged.value(),
            record.getSimpleName().replace(family.getSimpleName(), "").toLowerCase(Locale.ROOT));
      }
    }
    return Map.of();
  }

  @Override
  public void write(JsonWriter out, Object record) throws IOException {
    RecordForm.formOf(gson, record.getClass()).write(out, record);
  }

  @Override
  public Object read(JsonReader in) {
    JsonElement json = JsonParser.parseReader(in);
    String field = family.getAnnotation(TaggedBy.class).value();
    Map<String, String> tag = Map.of(field, Json.text(json, field).orElse(""));
    for (Class<?> record : family.getPermittedSubclasses()) {
      if (tagOf(record).equals(tag)) {
        return gson.fromJson(json, record);
      }
    }
    throw new JsonParseException(
        "no " + family.getSimpleName() + " has " + Text.brief(tag.toString()));
  }
}
