package dev.freshet.pipeline.sink.storage;

import com.google.protobuf.ByteString;
import dev.freshet.columns.ColumnType;
import dev.freshet.pipeline.change.Micros;
import dev.freshet.pipeline.tabular.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Gives each type of column its type in Parquet, and writes records of them. */
final class ParquetRecords extends WriteSupport<Map<String, Object>> {
  private final List<Field> fields;
  private @Nullable RecordConsumer consumer;

  ParquetRecords(List<Field> fields) {
    this.fields = fields;
  }

  @Override
  public WriteContext init(ParquetConfiguration unused) {
    return context();
  }

  @SuppressWarnings("deprecation") // It is abstract all the same.
  @Override
  public WriteContext init(Configuration unused) {
    return context();
  }

  @Override
  public void prepareForWrite(RecordConsumer next) {
    consumer = next;
  }

  @Override
  public void write(Map<String, Object> record) {
    RecordConsumer out = Objects.requireNonNull(consumer);
    out.startMessage();
    writeFields(out, fields, record);
    out.endMessage();
  }

  private WriteContext context() {
    return new WriteContext(new MessageType("freshet", typesOf(fields)), Map.of());
  }

  private static Type[] typesOf(List<Field> fields) {
    return fields.stream().map(ParquetRecords::typeOf).toArray(Type[]::new);
  }

  private static Type typeOf(Field field) {
    if (field.repeated()) {
      return Types.optionalList()
          .requiredGroupElement()
          .addFields(typesOf(field.fields()))
          .named(field.name());
    }
    if (field.isRecord()) {
      return Types.optionalGroup().addFields(typesOf(field.fields())).named(field.name());
    }
    return (switch (field.type()) {
          case STRING ->
              Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
          case BYTES -> Types.optional(PrimitiveTypeName.BINARY);
          case INT64 -> Types.optional(PrimitiveTypeName.INT64);
          case DECIMAL ->
              Types.optional(PrimitiveTypeName.BINARY)
                  .as(LogicalTypeAnnotation.decimalType(ColumnType.SCALE, ColumnType.PRECISION));
          case FLOAT64 -> Types.optional(PrimitiveTypeName.DOUBLE);
          case BOOL -> Types.optional(PrimitiveTypeName.BOOLEAN);
          case TIMESTAMP ->
              Types.optional(PrimitiveTypeName.INT64)
                  .as(
                      LogicalTypeAnnotation.timestampType(
                          true, LogicalTypeAnnotation.TimeUnit.MICROS));
          case JSON, PROTOBUF ->
              Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.jsonType());
        })
        .named(field.name());
  }

  private static void writeFields(RecordConsumer out, List<Field> fields, Map<?, ?> record) {
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Object value = record.get(field.name());
      if (value != null) {
        out.startField(field.name(), i);
        writeValue(out, field, value);
        out.endField(field.name(), i);
      }
    }
  }

  private static void writeValue(RecordConsumer out, Field field, Object value) {
    if (field.repeated()) {
      writeList(out, field, field.recordsIn(value));
    } else if (value instanceof Map<?, ?> record) {
      writeGroup(out, field, record);
    } else if (value instanceof ByteString bytes) {
      out.addBinary(Binary.fromConstantByteArray(bytes.toByteArray()));
    } else if (value instanceof Long number) {
      out.addLong(number);
    } else if (value instanceof BigDecimal decimal) {
      out.addBinary(
          Binary.fromConstantByteArray(
              decimal.setScale(ColumnType.SCALE).unscaledValue().toByteArray()));
    } else if (value instanceof Double number) {
      out.addDouble(number);
    } else if (value instanceof Boolean flag) {
      out.addBoolean(flag);
    } else if (value instanceof Instant time) {
      out.addLong(Micros.of(time));
    } else {
      out.addBinary(Binary.fromString(value.toString()));
    }
  }

  private static void writeGroup(RecordConsumer out, Field field, Map<?, ?> record) {
    out.startGroup();
    writeFields(out, field.fields(), record);
    out.endGroup();
  }

  /** In Parquet's standard three levels. */
  private static void writeList(RecordConsumer out, Field field, List<Map<?, ?>> records) {
    out.startGroup();
    if (!records.isEmpty()) {
      out.startField("list", 0);
      for (Map<?, ?> record : records) {
        out.startGroup();
        out.startField("element", 0);
        writeGroup(out, field, record);
        out.endField("element", 0);
        out.endGroup();
      }
      out.endField("list", 0);
    }
    out.endGroup();
  }
}
