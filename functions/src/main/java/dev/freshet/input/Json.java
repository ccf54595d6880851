package dev.freshet.input;

import com.google.common.primitives.Longs;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/**
 * The one JSON form of Freshet's values: stored, published and printed alike. It is on Gson, which
 * Google's clients load anyway; Jackson's mapper would add a third to a cold start.
 */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .setStrictness(Strictness.STRICT)
          .serializeNulls()
          .disableHtmlEscaping()
          .enableComplexMapKeySerialization()
          .setObjectToNumberStrategy(Json::number)
          .registerTypeAdapterFactory(new JsonForms())
          .create();

  private Json() {}

  public static String write(Object value) {
    return GSON.toJson(value);
  }

  public static String pretty(Object value) {
    return GSON.newBuilder().setPrettyPrinting().create().toJson(value);
  }

  public static JsonElement tree(Object value) {
    return GSON.toJsonTree(value);
  }

  /** Throws {@link JsonParseException} for anything but one JSON value. */
  public static JsonElement parse(String text) {
    return Objects.requireNonNullElse(GSON.fromJson(text, JsonElement.class), JsonNull.INSTANCE);
  }

  public static <T> T read(String text, Class<T> type) {
    return read(parse(text), type);
  }

  /** Throws {@link JsonParseException} if a field is missing, unknown or of the wrong kind. */
  public static <T> T read(JsonElement json, Class<T> type) {
    return Optional.ofNullable(GSON.fromJson(json, type))
        .orElseThrow(() -> new JsonParseException("it is empty"));
  }

  /** What lies at a path such as {@code a/b}, or JSON's null. */
  public static JsonElement at(JsonElement json, String path) {
    JsonElement found = json;
    for (String name : path.split("/")) {
      found =
          found instanceof JsonObject object && object.has(name)
              ? object.get(name)
              : JsonNull.INSTANCE;
    }
    return found;
  }

  /** The string, number or boolean at a path. */
  public static Optional<String> text(JsonElement json, String path) {
    JsonElement found = at(json, path);
    return found.isJsonPrimitive() ? Optional.of(found.getAsString()) : Optional.empty();
  }

  /** Has Gson study a type now, which its first read or write would wait for. */
  public static void prepare(Class<?> type) {
    var unused = GSON.getAdapter(type);
  }

  // Left to itself, Gson reads 3 as 3.0.
  private static Number number(JsonReader in) throws IOException {
    String text = in.nextString();
    Long whole = Longs.tryParse(text);
    if (whole == null) {
      return Double.valueOf(text);
    }
    return whole == whole.intValue() ? (Number) whole.intValue() : (Number) whole;
  }
}
