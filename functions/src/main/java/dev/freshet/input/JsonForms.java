package dev.freshet.input;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells Gson the form of each type that it lacks one for, or reads too loosely. */
final class JsonForms implements TypeAdapterFactory {
  private static final Set<Class<?>> SCALARS =
      Set.of(
          int.class,
          Integer.class,
          long.class,
          Long.class,
          double.class,
          Double.class,
          boolean.class,
          Instant.class,
          Duration.class,
          LocalTime.class);

  @Override
  @SuppressWarnings("unchecked") // Each form is made for this very type.
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
    Class<?> type = token.getRawType();
    if (type.isRecord()) {
      return (TypeAdapter<T>) new RecordForm(gson, token);
    }
    if (type.isAnnotationPresent(TaggedBy.class)) {
      return (TypeAdapter<T>) new TaggedForm(gson, type);
    }
    if (type == Optional.class) {
      return (TypeAdapter<T>)
          new OptionalForm(
              RecordForm.formOf(
                  gson,
                  token.getType() instanceof ParameterizedType of
                      ? of.getActualTypeArguments()[0]
                      : Object.class));
    }
    return SCALARS.contains(type) || Enum.class.isAssignableFrom(type)
        ? (TypeAdapter<T>) new ScalarForm(type)
        : null;
  }

  private static final class OptionalForm extends TypeAdapter<Optional<?>> {
    private final TypeAdapter<Object> content;

    OptionalForm(TypeAdapter<Object> content) {
      this.content = content;
    }

    @Override
    public void write(JsonWriter out, Optional<?> value) throws IOException {
      if (value.isPresent()) {
        content.write(out, value.get());
      } else {
        out.nullValue();
      }
    }

    @Override
    public Optional<?> read(JsonReader in) throws IOException {
      return Optional.ofNullable(content.read(in));
    }
  }
}
