package dev.freshet.google;

import com.google.protobuf.ByteString;
import dev.freshet.operator.cloud.CloudException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The objects under a {@code gs://} path that ends in a slash. */
public record Folder(Clients clients, String path) {
  private static final int CALLS_AT_ONCE = 16;

  public record File(String path, long bytes, Instant created) {}

  /** In the order of their names. */
  public List<File> list() {
    return new GoogleResources(clients)
        .list(path).stream()
            .map(object -> new File(object.path(), object.bytes(), object.written()))
            .toList();
  }

  /** Writes a file under a name that is new, and gives its path. */
  public String create(String text) {
    String file = path + UUID.randomUUID();
    new GoogleResources(clients).create(file, text);
    return file;
  }

  /** The bytes of any object. */
  public static ByteString read(Clients clients, String file) {
    return Calls.call(
        () -> {
          try (InputStream content = open(clients, file, null)) {
            return ByteString.readFrom(content);
          }
        });
  }

  /** Several at once, since each is a call. If any fails, the rest are still tried. */
  public void delete(List<String> files) {
    ExecutorService calls = Executors.newFixedThreadPool(CALLS_AT_ONCE);
    try {
      CompletableFuture.allOf(
              files.stream()
                  .map(file -> CompletableFuture.runAsync(() -> delete(file), calls))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof CloudException refusal ? refusal : e;
    } finally {
      calls.shutdownNow();
    }
  }

  public void delete(String file) {
    Calls.ifFound(
        () -> {
          clients.storage().objects().delete(bucketOf(path), nameOf(file)).execute();
          return file;
        });
  }

  /** With no generation, the newest. */
  static InputStream open(Clients clients, String file, @Nullable Long generation)
      throws IOException {
    return clients
        .storage()
        .objects()
        .get(bucketOf(file), nameOf(file))
        .setGeneration(generation)
        .executeMediaAsInputStream();
  }

  static String bucketOf(String path) {
    return path.split("/", 4)[2];
  }

  static String nameOf(String path) {
    return path.replaceFirst("^gs://[^/]+/?", "");
  }
}
