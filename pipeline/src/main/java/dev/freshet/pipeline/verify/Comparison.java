package dev.freshet.pipeline.verify;

import com.google.common.collect.Iterables;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.sink.bigquery.RowTable;
import dev.freshet.pipeline.tabular.Field;
import dev.freshet.pipeline.tabular.RowKeys;
import dev.freshet.pipeline.tabular.RowLayout;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.BigEndianLongCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryIO;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;

/**
 * Joins a scan of the table with its copy, by key. Only a key and eight bytes of each row are
 * shuffled.
 *
 * @param fields those that are compared, the key first
 */
record Comparison(RowTable copy, List<Field> fields) implements Serializable {

  private static final TupleTag<Long> TABLE = new TupleTag<>("table");
  private static final TupleTag<Long> COPY = new TupleTag<>("copy");

  static Comparison ofValues(RowTable copy) {
    return new Comparison(
        copy,
        copy.layout().fields().stream()
            .filter(field -> !field.name().equals(RowLayout.VERSION))
            .toList());
  }

  /** Reads, and is billed for, one column. */
  static Comparison ofKeys(RowTable copy) {
    return new Comparison(copy, List.of(copy.layout().fields().get(0)));
  }

  /** What was found of each key that either side has. */
  PCollection<KV<String, Finding>> with(PCollection<Change> scanned) {
    Coder<KV<String, Long>> digests = KvCoder.of(StringUtf8Coder.of(), BigEndianLongCoder.of());
    // A query, since the Storage Read API alone would not see changes that are still to be merged.
    PCollection<KV<String, Long>> copied =
        scanned
            .getPipeline()
            .apply(
                "ReadCopy",
                BigQueryIO.read(
                        row ->
                            KV.of(
                                row.getRecord().get(0).toString(),
                                Digest.of(fields, row.getRecord())))
                    .withCoder(digests)
                    .fromQuery(copy.select(fields))
                    .usingStandardSql()
                    .withMethod(BigQueryIO.TypedRead.Method.DIRECT_READ)
                    .withQueryPriority(BigQueryIO.TypedRead.QueryPriority.INTERACTIVE)
                    .withQueryTempProjectAndDataset(copy.project(), copy.dataset())
                    .withoutValidation()
                    .withTemplateCompatibility());
    PCollection<KV<String, Long>> source =
        scanned
            .apply(
                "Digest",
                MapElements.into(
                        TypeDescriptors.kvs(TypeDescriptors.strings(), TypeDescriptors.longs()))
                    .via(
                        row ->
                            KV.of(
                                RowKeys.text(row.rowKey()),
                                Digest.of(
                                    fields,
                                    fields.size() == 1
                                        ? Map.of(RowLayout.KEY, RowKeys.text(row.rowKey()))
                                        : copy.recordOf(row)))))
            .setCoder(digests);
    return KeyedPCollectionTuple.of(TABLE, source)
        .and(COPY, copied)
        .apply("Join", CoGroupByKey.create())
        .apply(
            "Judge",
            MapElements.into(
                    TypeDescriptors.kvs(
                        TypeDescriptors.strings(), TypeDescriptor.of(Finding.class)))
                .via(row -> KV.of(row.getKey(), judge(row.getValue()))))
        .setCoder(FindingCoder.BY_KEY);
  }

  private static Finding judge(CoGbkResult row) {
    Iterable<Long> source = row.getAll(TABLE);
    Iterable<Long> copied = row.getAll(COPY);
    if (Iterables.isEmpty(copied)) {
      return Finding.MISSING;
    }
    if (Iterables.isEmpty(source)) {
      return Finding.EXTRA;
    }
    // BigQuery does not enforce a primary key, so the copy may hold one twice.
    return Iterables.elementsEqual(source, copied) ? Finding.MATCHING : Finding.DIFFERENT;
  }
}
