package dev.freshet.sandbox.bigtable;

import com.google.bigtable.v2.Mutation;
import com.google.protobuf.ByteString;
import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Builds and checks Bigtable's mutations. */
public final class Mutations {
  private static final long SERVER_TIME = -1;

  private Mutations() {}

  /** Sets a cell at the server's time. */
  public static Mutation set(String family, String qualifier, ByteString value) {
    return set(family, ByteString.copyFromUtf8(qualifier), value);
  }

  public static Mutation set(String family, ByteString qualifier, ByteString value) {
    return set(family, qualifier, SERVER_TIME, value);
  }

  public static Mutation set(
      String family, ByteString qualifier, long timestampMicros, ByteString value) {
    return Mutation.newBuilder()
        .setSetCell(
            Mutation.SetCell.newBuilder()
                .setFamilyName(family)
                .setColumnQualifier(qualifier)
                .setTimestampMicros(timestampMicros)
                .setValue(value))
        .build();
  }

  public static Mutation deleteColumn(String family, String qualifier) {
    return deleteColumn(family, ByteString.copyFromUtf8(qualifier));
  }

  public static Mutation deleteColumn(String family, ByteString qualifier) {
    return Mutation.newBuilder()
        .setDeleteFromColumn(
            Mutation.DeleteFromColumn.newBuilder()
                .setFamilyName(family)
                .setColumnQualifier(qualifier))
        .build();
  }

  public static Mutation deleteFamily(String family) {
    return Mutation.newBuilder()
        .setDeleteFromFamily(Mutation.DeleteFromFamily.newBuilder().setFamilyName(family))
        .build();
  }

  public static Mutation deleteRow() {
    return Mutation.newBuilder()
        .setDeleteFromRow(Mutation.DeleteFromRow.getDefaultInstance())
        .build();
  }

  /**
   * Checks a mutation against a table's families, and fills in the server's time where it is asked
   * for.
   */
  static Mutation resolve(Mutation mutation, Set<String> families, Instant now) {
    if (!mutation.hasDeleteFromRow() && !families.contains(family(mutation))) {
      throw ServiceException.notFound("Column family not found: " + family(mutation));
    }
    long micros = mutation.getSetCell().getTimestampMicros();
    if (micros == SERVER_TIME) {
      return mutation.toBuilder()
          .setSetCell(
              mutation.getSetCell().toBuilder().setTimestampMicros(now.toEpochMilli() * 1000))
          .build();
    }
    if (micros < 0 || micros % 1000 != 0) {
      throw ServiceException.invalid("Timestamp " + micros + " is not a whole millisecond");
    }
    return mutation;
  }

  /** A change stream has no row deletes: each becomes a delete of every family that had data. */
  static List<Mutation> withoutRowDeletes(List<Mutation> mutations, Optional<Row> before) {
    Set<String> withData = new TreeSet<>();
    before.ifPresent(row -> row.cells().forEach(cell -> withData.add(cell.family())));
    List<Mutation> result = new ArrayList<>();
    for (Mutation mutation : mutations) {
      if (mutation.hasDeleteFromRow()) {
        withData.forEach(family -> result.add(deleteFamily(family)));
        withData.clear();
        continue;
      }
      result.add(mutation);
      if (mutation.hasDeleteFromFamily()) {
        withData.remove(family(mutation));
      } else if (!mutation.hasDeleteFromColumn()) {
        withData.add(family(mutation));
      }
    }
    return result;
  }

  private static String family(Mutation mutation) {
    return switch (mutation.getMutationCase()) {
      case SET_CELL -> mutation.getSetCell().getFamilyName();
      case ADD_TO_CELL -> mutation.getAddToCell().getFamilyName();
      case MERGE_TO_CELL -> mutation.getMergeToCell().getFamilyName();
      case DELETE_FROM_COLUMN -> mutation.getDeleteFromColumn().getFamilyName();
      case DELETE_FROM_FAMILY -> mutation.getDeleteFromFamily().getFamilyName();
      default -> throw ServiceException.invalid("A mutation is empty");
    };
  }
}
