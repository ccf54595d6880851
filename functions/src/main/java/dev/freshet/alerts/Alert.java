package dev.freshet.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import dev.freshet.input.Json;
import dev.freshet.spec.Names;
import java.util.List;
import java.util.Optional;

/** All that Freshet takes from an alert. Its values may be minutes old, so they are never read. */
public sealed interface Alert {
  int MAX_BYTES = 512 * 1024;

  record AboutJob(String jobName) implements Alert {}

  record Ignored(String reason) implements Alert {}

  /**
   * Where each form has the job's name: an incident, a job status event with and without its
   * envelope, and an incident of schema 1.1, which has only a display name.
   */
  List<String> JOB_NAME_PLACES =
      List.of(
          "incident/resource/labels/job_name",
          "data/payload/name",
          "payload/name",
          "incident/resource_name");

  static Alert parse(byte[] payload) {
    if (payload.length > MAX_BYTES) {
      return new Ignored("it is larger than 512 KiB");
    }
    JsonElement json;
    try {
      json = Json.parse(new String(payload, UTF_8));
    } catch (JsonParseException e) {
      return new Ignored("it is not JSON");
    }
    if (Json.text(json, "version").equals(Optional.of("test"))) {
      return new Ignored("it is a test message from the console");
    }
    return JOB_NAME_PLACES.stream()
        .flatMap(place -> Json.text(json, place).stream())
        .flatMap(text -> Names.JOB_NAME.parser().apply(text).stream())
        .findFirst()
        .<Alert>map(AboutJob::new)
        .orElse(new Ignored("it names no Dataflow job"));
  }
}
