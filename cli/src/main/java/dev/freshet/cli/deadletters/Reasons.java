package dev.freshet.cli.deadletters;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.google.Clients;
import dev.freshet.google.Folder;
import dev.freshet.operator.cloud.CloudException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Why a sink refused changes, from the first letter of each of the newest few files. */
final class Reasons {
  private static final int MOST_FILES = 5;

  /** A file is fetched whole, and a backfill's can be very large. */
  private static final long LARGEST_FILE = 32L << 20;

  private Reasons() {}

  /** Without repeats. Someone who may list the files but not read them gets none. */
  static List<String> of(Clients clients, List<Folder.File> files) {
    return files.stream()
        .filter(file -> file.bytes() <= LARGEST_FILE)
        .sorted(Comparator.comparing(Folder.File::created).reversed())
        .limit(MOST_FILES)
        .flatMap(file -> first(clients, file).stream())
        .distinct()
        .toList();
  }

  private static Optional<String> first(Clients clients, Folder.File file) {
    try (JsonParser letters =
        Json.MAPPER.createParser(Folder.read(clients, file.path()).newInput())) {
      // It stops at the reason, which comes before the change and its large cells.
      boolean found =
          letters.nextToken() == JsonToken.START_OBJECT
              && "error_message".equals(letters.nextFieldName());
      return Optional.ofNullable(found ? letters.nextTextValue() : null).map(Text::brief);
    } catch (IOException | CloudException unreadable) {
      // The list is worth having without it, and the file may just have been replayed.
      return Optional.empty();
    }
  }
}
