package dev.freshet.pipeline.change;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import dev.freshet.columns.ColumnName;
import dev.freshet.pipeline.secret.Secret;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Replaces the values of some columns by their HMAC-SHA-256, in hexadecimal. */
public record ColumnHashes(Set<ColumnName> columns, Secret key) implements Serializable {
  public static final ColumnHashes NONE = new ColumnHashes(Set.of(), new Secret("", ""));

  /** A shorter key could be guessed, and with it the values. */
  private static final int SHORTEST_KEY = 16;

  /** A numbered version never changes, so a worker reads it once. */
  private static final Map<Secret, HashFunction> FUNCTIONS = new ConcurrentHashMap<>();

  public static ColumnHashes of(HashOptions options) {
    Set<ColumnName> columns =
        ColumnName.items(options.getBigtableChangeStreamHashColumns())
            .map(ColumnName::parse)
            .collect(Collectors.toUnmodifiableSet());
    String key = options.getBigtableChangeStreamHashKey();
    checkArgument(
        columns.stream().noneMatch(column -> column.family().equals("*")),
        "bigtableChangeStreamHashColumns must list family:column.");
    checkArgument(
        columns.isEmpty()
            ? key.isEmpty()
            : key.matches("projects/[^/]+/secrets/[^/]+/versions/\\d+"),
        "bigtableChangeStreamHashColumns and bigtableChangeStreamHashKey go together, and the key"
            + " must be projects/P/secrets/S/versions/NUMBER.");
    return new ColumnHashes(columns, Secret.of(key));
  }

  /** The entry as it may be sent. Null if it must be withheld. */
  @Nullable ChangeEntry apply(ChangeEntry entry) {
    // A dead letter's value may have been hashed already. Under other rules it is of no use,
    // and the scan that follows a change of the rules sends the cell.
    if (entry.hashedWith() != null) {
      return covers(entry) && entry.hashedWith().equals(key.version()) ? entry : null;
    }
    if (!covers(entry) || entry.kind() == ChangeEntry.Kind.DELETE_CELLS) {
      return entry;
    }
    ByteString value = entry.value();
    if (entry.kind() != ChangeEntry.Kind.SET_CELL || value == null) {
      return null;
    }
    String hash =
        FUNCTIONS
            .computeIfAbsent(key, ColumnHashes::function)
            .hashBytes(value.asReadOnlyByteBuffer())
            .toString();
    return entry.hashed(ByteString.copyFromUtf8(hash), key.version());
  }

  /**
   * For an entry that was made again from what a sink was sent, which does not say what is a hash.
   */
  public ChangeEntry markSent(ChangeEntry entry) {
    return covers(entry) && entry.value() != null
        ? entry.hashed(entry.value(), key.version())
        : entry;
  }

  private boolean covers(ChangeEntry entry) {
    return !columns.isEmpty()
        && entry.qualifier() != null
        && columns.contains(new ColumnName(entry.family(), entry.qualifier()));
  }

  private static HashFunction function(Secret key) {
    ByteString bytes = key.read();
    checkState(
        bytes.size() >= SHORTEST_KEY,
        "The key %s must have at least %s bytes.",
        key.version(),
        SHORTEST_KEY);
    return Hashing.hmacSha256(bytes.toByteArray());
  }
}
