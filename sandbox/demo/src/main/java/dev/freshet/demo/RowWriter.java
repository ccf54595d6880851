package dev.freshet.demo;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.v2.Mutation;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.freshet.api.text.Text;
import dev.freshet.cli.sandbox.CellValue;
import dev.freshet.cli.sandbox.SampleRow;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.bigtable.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Writes a user's rows to one table, each as one change. */
record RowWriter(Bigtable bigtable, TableName table) {

  /** Throws unless the table has a family that can take the cell. */
  static String familyOf(
      TableName table, Map<String, ColumnFamily> families, SampleRow row, SampleRow.Cell cell) {
    Set<String> names = new TreeSet<>(families.keySet());
    String where =
        "%s, row %s".formatted(UserTables.label(table), TextFormat.escapeBytes(row.key()));
    String qualifier = TextFormat.escapeBytes(cell.qualifier());
    if (cell.family().isEmpty() && names.size() != 1) {
      throw invalid(
          "%s: write %s as FAMILY:%s, with one of the families %s"
              .formatted(where, qualifier, qualifier, String.join(", ", names)));
    }
    String family = cell.family().orElseGet(() -> names.iterator().next());
    ColumnFamily schema = families.get(family);
    if (schema == null) {
      throw invalid(
          "%s: the table has no family %s; use one of %s"
              .formatted(where, Text.brief(family), String.join(", ", names)));
    }
    if (isAggregate(schema) && cell.value() instanceof CellValue.Bytes) {
      throw invalid(
          "%s: the family %s is an aggregate, so %s takes only a value such as add:1"
              .formatted(where, family, qualifier));
    }
    return family;
  }

  static boolean isAggregate(ColumnFamily family) {
    return family.getValueType().hasAggregateType();
  }

  /** Adds to an aggregate's one cell, whose timestamp is 0. */
  static Mutation addToAggregate(String family, ByteString qualifier, long amount) {
    Mutation.Builder mutation = Mutation.newBuilder();
    Mutation.AddToCell.Builder add = mutation.getAddToCellBuilder().setFamilyName(family);
    add.getColumnQualifierBuilder().setRawValue(qualifier);
    add.getTimestampBuilder().setRawTimestampMicros(0);
    add.getInputBuilder().setIntValue(amount);
    return mutation.build();
  }

  Rows rows() {
    return bigtable.rows(table, "default");
  }

  Map<String, ColumnFamily> families() {
    return bigtable.getTable(table).schema().getColumnFamiliesMap();
  }

  void write(SampleRow row) {
    // No write may come between the reading of a counter and its new value.
    bigtable
        .timeline()
        .change(
            () ->
                rows()
                    .mutate(
                        row.key(), row.cells().stream().map(cell -> mutation(row, cell)).toList()));
  }

  void delete(ByteString key) {
    rows().mutate(key, List.of(Mutations.deleteRow()));
  }

  private Mutation mutation(SampleRow row, SampleRow.Cell cell) {
    String family = familyOf(table, families(), row, cell);
    if (cell.value() instanceof CellValue.Add add) {
      return isAggregate(Objects.requireNonNull(families().get(family)))
          ? addToAggregate(family, cell.qualifier(), add.amount())
          : Mutations.set(
              family,
              cell.qualifier(),
              CellValue.bigEndian(counter(row.key(), family, cell.qualifier()) + add.amount()));
    }
    return Mutations.set(family, cell.qualifier(), ((CellValue.Bytes) cell.value()).bytes());
  }

  /** As for Bigtable's increments, a missing cell counts as 0. */
  private long counter(ByteString key, String family, ByteString qualifier) {
    ByteString value =
        rows().read(key).stream()
            .flatMap(row -> row.cells().stream())
            .filter(cell -> cell.family().equals(family) && cell.qualifier().equals(qualifier))
            .map(Row.Cell::value)
            .findFirst()
            .orElse(CellValue.bigEndian(0));
    if (value.size() != Long.BYTES) {
      throw invalid(
          "%s, row %s: %s:%s is no counter, since it does not have eight bytes. Set it first, as with int64:0."
              .formatted(
                  UserTables.label(table),
                  TextFormat.escapeBytes(key),
                  family,
                  TextFormat.escapeBytes(qualifier)));
    }
    return Longs.fromByteArray(value.toByteArray());
  }
}
