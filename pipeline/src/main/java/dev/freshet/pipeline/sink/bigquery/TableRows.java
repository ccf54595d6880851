package dev.freshet.pipeline.sink.bigquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.change.Micros;
import dev.freshet.pipeline.tabular.Field;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Records and their fields in the form of BigQuery's API. */
final class TableRows {
  private TableRows() {}

  static List<TableFieldSchema> schemaOf(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                new TableFieldSchema()
                    .setName(field.name())
                    .setType(field.isRecord() ? "RECORD" : field.type().sql())
                    .setFields(field.isRecord() ? schemaOf(field.fields()) : null)
                    .setMode(field.repeated() ? "REPEATED" : "NULLABLE"))
        .toList();
  }

  static TableRow rowOf(Map<?, ?> record) {
    TableRow row = new TableRow();
    record.forEach((name, value) -> row.set(name.toString(), cellOf(value)));
    return row;
  }

  private static Object cellOf(Object value) {
    if (value instanceof Map<?, ?> record) {
      return rowOf(record);
    }
    if (value instanceof List<?> records) {
      return records.stream().map(TableRows::cellOf).toList();
    }
    if (value instanceof ByteString bytes) {
      return bytes.toByteArray();
    }
    if (value instanceof Instant time) {
      return Micros.of(time);
    }
    return value instanceof JsonNode ? value.toString() : value;
  }
}
