package dev.freshet.state;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.freshet.input.Json;
import dev.freshet.spec.PubSubSink;
import java.util.List;
import java.util.Optional;

/** The stored form of a record: JSON under a format number. */
public final class RecordFormat {
  private static final int CURRENT = 1;

  private record Envelope(int format, PipelineRecord record) {}

  private RecordFormat() {}

  /** Does ahead of time what the first read and write would wait for. */
  public static void prepare() {
    List.of(Envelope.class, Phase.Active.class, PubSubSink.class).forEach(Json::prepare);
  }

  public static String write(PipelineRecord record) {
    return Json.write(new Envelope(CURRENT, record));
  }

  public static PipelineRecord read(String name, String json) {
    try {
      JsonElement envelope = Json.parse(json);
      int format = Json.read(Json.at(envelope, "format"), int.class);
      if (format > CURRENT) {
        throw new UnreadableRecordException(
            "The record of %s has format %d and this release reads up to %d; upgrade Freshet."
                .formatted(name, format, CURRENT),
            null);
      }
      if (format < 1 || holdsNull(envelope)) {
        throw new JsonParseException("it holds a null, or has no format number");
      }
      PipelineRecord record = Json.read(envelope, Envelope.class).record();
      // It would be saved over the other pipeline's.
      if (!record.name().equals(name)) {
        throw new JsonParseException("it belongs to " + record.name());
      }
      return record;
    } catch (JsonParseException e) {
      throw UnreadableRecordException.damaged(name, e.getMessage(), e);
    }
  }

  /** Empty for an event that is damaged, or of a type that a later release has added. */
  public static Optional<Event> readEvent(String json) {
    try {
      return Optional.of(Json.read(json, Event.class));
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }

  /** What is absent is left out. Only the details of an event are free in form. */
  private static boolean holdsNull(JsonElement json) {
    if (json instanceof JsonObject object) {
      return object.entrySet().stream()
          .anyMatch(field -> !field.getKey().equals("details") && holdsNull(field.getValue()));
    }
    return json instanceof JsonArray items
        ? items.asList().stream().anyMatch(RecordFormat::holdsNull)
        : json.isJsonNull();
  }
}
