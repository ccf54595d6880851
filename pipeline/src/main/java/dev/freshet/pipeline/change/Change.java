package dev.freshet.pipeline.change;

import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.List;
import org.apache.beam.sdk.coders.DefaultCoder;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one mutation changed in one row, or that a backfill found there.
 *
 * @param id the same on every read of it through the same filter
 * @param commitTime for a backfill, its as-of time; for a row, its version
 * @param cluster empty unless a user wrote it
 * @param scan present for the types of a backfill
 * @param part present if this holds only some of a change's entries
 */
@DefaultCoder(ChangeCoder.class)
public record Change(
    String id,
    Type type,
    String instance,
    String table,
    ByteString rowKey,
    Instant commitTime,
    String cluster,
    int tieBreaker,
    List<ChangeEntry> entries,
    @Nullable Scan scan,
    @Nullable Part part) {

  /** {@link ChangeCoder} stores the position of each, so add new ones at the end. */
  public enum Type {
    USER("user"),
    GARBAGE_COLLECTION("garbage-collection"),
    SNAPSHOT("snapshot"),
    SNAPSHOT_END("snapshot-end"),
    SNAPSHOT_PENDING("snapshot-pending"),
    /** A row as it was read, with the newest value of each cell. It may have none to send. */
    ROW("row"),
    ROW_DELETED("row-deleted");

    private final String label;

    Type(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /**
   * The gap's id is empty if there is none, and only the end of a scan has a row count.
   *
   * @param reads the one that found a row or, at the end of a scan, those whose rows were counted
   */
  public record Scan(String backfillId, String gapId, long rowCount, List<String> reads) {}

  /** Numbered from 1. */
  public record Part(String changeId, int number, int count) {}

  /** Whether it is the state of a row, in the rows shape. */
  public boolean isRow() {
    return type == Type.ROW || type == Type.ROW_DELETED;
  }

  public long commitMicros() {
    return Micros.of(commitTime);
  }

  public Change withEntries(List<ChangeEntry> others) {
    return new Change(
        id, type, instance, table, rowKey, commitTime, cluster, tieBreaker, others, scan, part);
  }

  public Change asPart(Part which, List<ChangeEntry> its) {
    return new Change(
        id, type, instance, table, rowKey, commitTime, cluster, tieBreaker, its, scan, which);
  }

  /** Roughly its bytes, in memory or encoded. */
  public long weight() {
    long weight = rowKey.size();
    for (ChangeEntry entry : entries) {
      weight += entry.weight();
    }
    return weight;
  }
}
