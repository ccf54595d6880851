package dev.freshet.sandbox.storage;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;
import static dev.freshet.sandbox.rpc.ServiceException.notFound;

import com.google.protobuf.ByteString;
import dev.freshet.sandbox.rpc.Refusals;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Objects with every generation kept, as in a versioned bucket. */
public final class Storage {
  public record StoredObject(
      String bucket, String name, long generation, Instant created, ByteString content) {}

  private static final Pattern PATH = Pattern.compile("gs://([^/]+)/([^#]+)(?:#([0-9]{1,18}))?");

  private final InstantSource clock;
  private final Map<String, NavigableMap<Long, StoredObject>> objects = new TreeMap<>();
  private final Set<String> buckets = new HashSet<>();
  private final Refusals refusals = new Refusals();
  private long lastGeneration;

  public Storage(InstantSource clock) {
    this.clock = clock;
  }

  public synchronized void createBucket(String name) {
    buckets.add(name);
  }

  public synchronized List<String> bucketNames() {
    return buckets.stream().sorted().toList();
  }

  /** Of clients' writes, by {@code gs://} path. */
  public Refusals refusals() {
    return refusals;
  }

  /** Throws unless the bucket exists. */
  public synchronized void getBucket(String name) {
    if (!buckets.contains(name)) {
      throw notFound("The specified bucket does not exist.");
    }
  }

  /** The newest generation of each object under a prefix, by name. */
  public synchronized List<StoredObject> list(String bucket, String prefix) {
    getBucket(bucket);
    return objects.entrySet().stream()
        .filter(versions -> versions.getKey().startsWith(bucket + "/" + prefix))
        .map(versions -> versions.getValue().lastEntry().getValue())
        .toList();
  }

  /** Removes every generation. */
  public synchronized void delete(String bucket, String name) {
    get(bucket, name, OptionalLong.empty());
    objects.remove(bucket + "/" + name);
  }

  /**
   * Writes a new generation of the object at a {@code gs://} path, creating its bucket if need be.
   */
  public synchronized StoredObject put(String path, ByteString content) {
    Matcher parts = parse(path);
    createBucket(parts.group(1));
    Instant now = clock.instant();
    lastGeneration = Math.max(lastGeneration + 1, now.toEpochMilli() * 1000);
    var object = new StoredObject(parts.group(1), parts.group(2), lastGeneration, now, content);
    objects
        .computeIfAbsent(object.bucket() + "/" + object.name(), key -> new TreeMap<>())
        .put(lastGeneration, object);
    return object;
  }

  /** Writes nothing unless the object has the given generation, which is 0 while it is absent. */
  public synchronized Optional<StoredObject> put(
      String path, ByteString content, OptionalLong ifGenerationMatch) {
    getBucket(parse(path).group(1));
    NavigableMap<Long, StoredObject> versions = objects.get(path.substring("gs://".length()));
    long live = versions == null ? 0 : versions.lastKey();
    return ifGenerationMatch.orElse(live) == live
        ? Optional.of(put(path, content))
        : Optional.empty();
  }

  /** Reads a {@code gs://} path, which may end in {@code #GENERATION}. */
  public StoredObject get(String path) {
    Matcher parts = parse(path);
    String generation = parts.group(3);
    return get(
        parts.group(1),
        parts.group(2),
        generation == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(generation)));
  }

  /** Reads one generation, or else the newest. */
  public synchronized StoredObject get(String bucket, String name, OptionalLong generation) {
    NavigableMap<Long, StoredObject> versions = objects.get(bucket + "/" + name);
    StoredObject object =
        versions == null ? null : versions.get(generation.orElse(versions.lastKey()));
    if (object == null) {
      throw notFound("No such object: " + bucket + "/" + name);
    }
    return object;
  }

  private static Matcher parse(String path) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      throw invalid("Not a gs:// path: " + path);
    }
    return parts;
  }
}
