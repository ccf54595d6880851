package dev.freshet.pipeline.sink.bigquery;

import static dev.freshet.pipeline.format.TemplateField.COLUMN;
import static dev.freshet.pipeline.format.TemplateField.COLUMN_FAMILY;
import static dev.freshet.pipeline.format.TemplateField.COMMIT_TIMESTAMP;
import static dev.freshet.pipeline.format.TemplateField.IS_GC;
import static dev.freshet.pipeline.format.TemplateField.MOD_TYPE;
import static dev.freshet.pipeline.format.TemplateField.ROW_KEY;
import static dev.freshet.pipeline.format.TemplateField.SOURCE_CLUSTER;
import static dev.freshet.pipeline.format.TemplateField.SOURCE_INSTANCE;
import static dev.freshet.pipeline.format.TemplateField.SOURCE_TABLE;
import static dev.freshet.pipeline.format.TemplateField.TIEBREAKER;
import static dev.freshet.pipeline.format.TemplateField.TIMESTAMP;
import static dev.freshet.pipeline.format.TemplateField.TIMESTAMP_FROM;
import static dev.freshet.pipeline.format.TemplateField.TIMESTAMP_TO;
import static dev.freshet.pipeline.format.TemplateField.VALUE;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors;
import dev.freshet.pipeline.format.EntryFormat;
import dev.freshet.pipeline.format.TemplateField;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns of the changelog table that Google's template writes.
 *
 * @param asBytes which of the row key, column and value are BYTES and not STRING
 * @param omitted some of {@link #OMISSIBLE}
 * @param extended whether Freshet's columns follow: bytes that a STRING cannot hold, and each
 *     entry's place in its mutation
 */
public record ChangelogTable(
    Set<TemplateField> asBytes, boolean numericTimestamps, Set<String> omitted, boolean extended)
    implements Serializable {
  private static final String ARRIVAL = "big_query_commit_timestamp";
  public static final List<String> OMISSIBLE =
      List.of("is_gc", "source_instance", "source_cluster", "source_table", "tiebreaker", ARRIVAL);

  private static final List<TemplateField> COLUMNS =
      List.of(
          ROW_KEY,
          MOD_TYPE,
          COMMIT_TIMESTAMP,
          COLUMN_FAMILY,
          COLUMN,
          TIMESTAMP,
          VALUE,
          TIMESTAMP_FROM,
          TIMESTAMP_TO,
          IS_GC,
          SOURCE_INSTANCE,
          SOURCE_CLUSTER,
          SOURCE_TABLE,
          TIEBREAKER);
  private static final Map<TemplateField, String> BYTES_PARAMETERS =
      Map.of(
          ROW_KEY,
          "writeRowkeyAsBytes",
          COLUMN,
          "writeColumnsAsBytes",
          VALUE,
          "writeValuesAsBytes");

  /** Exactly Google's columns. */
  public ChangelogTable(
      Set<TemplateField> asBytes, boolean numericTimestamps, Set<String> omitted) {
    this(asBytes, numericTimestamps, omitted, false);
  }

  /** Rows as the Storage Write API takes them. */
  public EntryFormat format() {
    return new EntryFormat(
        EntryFormat.Syntax.TABLE_ROW,
        fields(),
        Map.copyOf(Maps.filterKeys(BYTES_PARAMETERS, field -> !asBytes.contains(field))),
        false);
  }

  public TableSchema schema() {
    List<TableFieldSchema> columns = new ArrayList<>(googles().map(this::column).toList());
    if (!omitted.contains(ARRIVAL)) {
      // It is not in the rows' descriptor, so BigQuery fills it in.
      columns.add(
          new TableFieldSchema()
              .setName(ARRIVAL)
              .setType("TIMESTAMP")
              .setMode("NULLABLE")
              .setDefaultValueExpression("CURRENT_TIMESTAMP"));
    }
    columns.addAll(extraColumns());
    return new TableSchema().setFields(columns);
  }

  List<TableFieldSchema> extraColumns() {
    return extras().map(this::column).toList();
  }

  public Descriptors.Descriptor descriptor() {
    DescriptorProto.Builder row = DescriptorProto.newBuilder().setName("ChangelogRow");
    for (TemplateField field : fields()) {
      row.addFieldBuilder()
          .setName(field.snakeName())
          .setNumber(field.number())
          .setLabel(
              field.optional()
                  ? FieldDescriptorProto.Label.LABEL_OPTIONAL
                  : FieldDescriptorProto.Label.LABEL_REQUIRED)
          .setType(
              switch (sqlType(field)) {
                case "BYTES" -> FieldDescriptorProto.Type.TYPE_BYTES;
                case "STRING" -> FieldDescriptorProto.Type.TYPE_STRING;
                case "BOOL" -> FieldDescriptorProto.Type.TYPE_BOOL;
                default -> FieldDescriptorProto.Type.TYPE_INT64;
              });
    }
    try {
      return Descriptors.FileDescriptor.buildFrom(
              FileDescriptorProto.newBuilder().addMessageType(row).build(),
              new Descriptors.FileDescriptor[0])
          .getMessageTypes()
          .get(0);
    } catch (Descriptors.DescriptorValidationException e) {
      throw new IllegalStateException(e);
    }
  }

  String sqlType(TemplateField field) {
    return switch (field.type()) {
      case BYTES ->
          BYTES_PARAMETERS.containsKey(field) && !asBytes.contains(field) ? "STRING" : "BYTES";
      case TEXT, KIND -> "STRING";
      case FLAG -> "BOOL";
      case INT32 -> "INT64";
      case MICROS -> numericTimestamps && field != COMMIT_TIMESTAMP ? "INT64" : "TIMESTAMP";
    };
  }

  /** A value from {@link EntryFormat#valuesOf}, in the class that its column's type takes. */
  Object cellOf(TemplateField field, Object value) {
    if (value instanceof ByteString text && sqlType(field).equals("STRING")) {
      return text.toStringUtf8();
    }
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }

  private TableFieldSchema column(TemplateField field) {
    return new TableFieldSchema()
        .setName(field.snakeName())
        .setType(sqlType(field))
        .setMode(field.optional() ? "NULLABLE" : "REQUIRED");
  }

  private List<TemplateField> fields() {
    return Stream.concat(googles(), extras()).toList();
  }

  private Stream<TemplateField> googles() {
    return COLUMNS.stream().filter(field -> !omitted.contains(field.snakeName()));
  }

  private Stream<TemplateField> extras() {
    if (!extended) {
      return Stream.empty();
    }
    return Stream.concat(
        Stream.of(ROW_KEY, COLUMN, VALUE)
            .filter(field -> !asBytes.contains(field))
            .map(TemplateField.BYTES_COLUMNS::get),
        Stream.of(TemplateField.ENTRY_INDEX));
  }
}
