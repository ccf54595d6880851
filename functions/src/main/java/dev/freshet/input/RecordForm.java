package dev.freshet.input;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A record as an object, in which only what is optional may be missing. Gson's own form reads a
 * missing field as null, zero or false, and drops one that it does not know.
 */
final class RecordForm extends TypeAdapter<Object> {
  private record Part(Method accessor, TypeAdapter<Object> form, boolean optional) {}

  private final Class<?> type;
  private final Map<String, String> tag;
  private final boolean writesNulls;
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final Constructor<?> constructor;

  RecordForm(Gson gson, TypeToken<?> token) {
    type = token.getRawType();
    tag = TaggedForm.tagOf(type);
    writesNulls = type.isAnnotationPresent(WithNulls.class);
    List<Class<?>> signature = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      component.getAccessor().setAccessible(true);
      Type declared = typeOf(component, token);
      parts.put(
          component.getName(),
          new Part(
              component.getAccessor(),
              formOf(gson, declared),
              TypeToken.get(declared).getRawType() == Optional.class));
      signature.add(component.getType());
    }
    try {
      constructor = type.getDeclaredConstructor(signature.toArray(new Class<?>[0]));
    } catch (NoSuchMethodException e) {
      throw new LinkageError(type.getName(), e);
    }
    constructor.setAccessible(true);
  }

  @SuppressWarnings("unchecked") // It is only ever given values of that type.
  static TypeAdapter<Object> formOf(Gson gson, Type type) {
    return (TypeAdapter<Object>) gson.getAdapter(TypeToken.get(type));
  }

  @Override
  public void write(JsonWriter out, Object record) throws IOException {
    out.beginObject();
    for (Map.Entry<String, String> field : tag.entrySet()) {
      out.name(field.getKey()).value(field.getValue());
    }
    for (Map.Entry<String, Part> part : parts.entrySet()) {
      Object value;
      try {
        value = part.getValue().accessor().invoke(record);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(part.getKey(), e);
      }
      if (writesNulls || !Optional.empty().equals(value)) {
        part.getValue().form().write(out.name(part.getKey()), value);
      }
    }
    out.endObject();
  }

  @Override
  public Object read(JsonReader in) throws IOException {
    Map<String, Object> given = new HashMap<>();
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      Part part = parts.get(name);
      if (part != null) {
        given.put(name, part.form().read(in));
      } else if (tag.containsKey(name)) {
        in.skipValue();
      } else {
        throw new JsonParseException(type.getSimpleName() + " has no field " + Text.brief(name));
      }
    }
    in.endObject();
    return build(given);
  }

  private Object build(Map<String, Object> given) {
    List<Object> arguments = new ArrayList<>();
    for (Map.Entry<String, Part> part : parts.entrySet()) {
      Object value = given.get(part.getKey());
      if (value == null && !part.getValue().optional()) {
        throw new JsonParseException(type.getSimpleName() + " lacks its " + part.getKey());
      }
      arguments.add(value == null ? Optional.empty() : value);
    }
    try {
      return constructor.newInstance(arguments.toArray());
    } catch (ReflectiveOperationException e) {
      throw new JsonParseException(type.getSimpleName() + " is not valid: " + e.getCause(), e);
    }
  }

  /** For the {@code T value} of a {@code Stamped<Pin>}, that is {@code Pin}. */
  private static Type typeOf(RecordComponent component, TypeToken<?> record) {
    int variable =
        List.<Type>of(record.getRawType().getTypeParameters()).indexOf(component.getGenericType());
    return variable >= 0 && record.getType() instanceof ParameterizedType given
        ? given.getActualTypeArguments()[variable]
        : component.getGenericType();
  }
}
