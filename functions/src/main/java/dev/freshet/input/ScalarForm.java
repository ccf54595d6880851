package dev.freshet.input;

import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A number, flag, time or constant. Gson's own forms would read 1.5 as 1, and any text as false.
 */
final class ScalarForm extends TypeAdapter<Object> {
  private final Class<?> type;

  ScalarForm(Class<?> type) {
    this.type = type;
  }

  @Override
  public void write(JsonWriter out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.nullValue();
    } else if (value instanceof Boolean flag) {
      out.value(flag);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      out.value(number);
    } else if (value instanceof Enum<?> constant) {
      out.value(Text.of(constant));
    } else if (value instanceof Duration length) {
      out.value(Durations.format(length));
    } else if (value instanceof LocalTime time) {
      out.value(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else {
      out.value(value.toString());
    }
  }

  @Override
  public Object read(JsonReader in) throws IOException {
    if (type == boolean.class && in.peek() == JsonToken.BOOLEAN) {
      return in.nextBoolean();
    }
    String text = in.nextString();
    try {
      return parse(text).orElseThrow(IllegalArgumentException::new);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new JsonParseException(
          "'"
              + Text.brief(text)
              + "' is no "
              + type.getSimpleName()
              + " at "
              + in.getPreviousPath(),
          e);
    }
  }

  private Optional<?> parse(String text) {
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        if (Text.of((Enum<?>) constant).equals(text)) {
          return Optional.of(constant);
        }
      }
    }
    return switch (type.getSimpleName()) {
      case "int", "Integer" -> Optional.of(Integer.valueOf(text));
      case "long", "Long" -> Optional.of(Long.valueOf(text));
      case "double", "Double" -> Optional.of(Double.valueOf(text));
      case "Instant" -> Optional.of(Instant.parse(text));
      case "LocalTime" -> Optional.of(LocalTime.parse(text));
      case "Duration" -> Durations.parse(text);
      default -> Optional.empty();
    };
  }
}
