package dev.freshet.google;

import static com.google.protobuf.ByteString.copyFromUtf8;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.RowSet;
import com.google.bigtable.v2.ValueRange;
import com.google.protobuf.ByteString;

/** Short ways to say which rows and cells a Bigtable request is about. */
final class Rows {
  private Rows() {}

  static RowSet key(String key) {
    return RowSet.newBuilder().addRowKeys(copyFromUtf8(key)).build();
  }

  /** Those whose keys go on from {@code parent} with a {@code #}. */
  static RowSet under(String parent) {
    return between(parent + "#", parent + "$");
  }

  static RowSet between(String first, String end) {
    return RowSet.newBuilder()
        .addRowRanges(
            RowRange.newBuilder()
                .setStartKeyClosed(copyFromUtf8(first))
                .setEndKeyOpen(copyFromUtf8(end)))
        .build();
  }

  static RowFilter everyCell() {
    return RowFilter.newBuilder().setPassAllFilter(true).build();
  }

  /** The value is compared as it is, and never read as a pattern. */
  static RowFilter holding(String column, String value) {
    return chain(
        RowFilter.newBuilder().setColumnQualifierRegexFilter(copyFromUtf8(column)),
        RowFilter.newBuilder()
            .setValueRangeFilter(
                ValueRange.newBuilder()
                    .setStartValueClosed(copyFromUtf8(value))
                    .setEndValueClosed(copyFromUtf8(value))));
  }

  /** Garbage collection is lazy, so older cells may still be there. */
  static RowFilter latestIn(String... families) {
    return chain(
        RowFilter.newBuilder().setFamilyNameRegexFilter(String.join("|", families)),
        RowFilter.newBuilder().setCellsPerColumnLimitFilter(1));
  }

  static RowFilter keysOnly() {
    return chain(
        RowFilter.newBuilder().setCellsPerRowLimitFilter(1),
        RowFilter.newBuilder().setStripValueTransformer(true));
  }

  static Mutation set(String family, String column, long micros, String value) {
    return Mutation.newBuilder()
        .setSetCell(
            Mutation.SetCell.newBuilder()
                .setFamilyName(family)
                .setColumnQualifier(copyFromUtf8(column))
                .setTimestampMicros(micros)
                .setValue(copyFromUtf8(value)))
        .build();
  }

  static MutateRowsRequest.Entry write(String key, Mutation mutation) {
    return entry(copyFromUtf8(key), mutation);
  }

  static MutateRowsRequest.Entry delete(ByteString key) {
    return entry(
        key,
        Mutation.newBuilder()
            .setDeleteFromRow(Mutation.DeleteFromRow.getDefaultInstance())
            .build());
  }

  private static MutateRowsRequest.Entry entry(ByteString key, Mutation mutation) {
    return MutateRowsRequest.Entry.newBuilder().setRowKey(key).addMutations(mutation).build();
  }

  private static RowFilter chain(RowFilter.Builder first, RowFilter.Builder second) {
    return RowFilter.newBuilder()
        .setChain(RowFilter.Chain.newBuilder().addFilters(first).addFilters(second))
        .build();
  }
}
