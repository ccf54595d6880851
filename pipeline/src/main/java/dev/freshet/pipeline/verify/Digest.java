package dev.freshet.pipeline.verify;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import dev.freshet.columns.ColumnType;
import dev.freshet.pipeline.change.Micros;
import dev.freshet.pipeline.tabular.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;

/**
 * A fingerprint of a row's values. It is the same for a record and for what BigQuery gives back of
 * it.
 */
final class Digest {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private final Hasher hasher = Hashing.murmur3_128().newHasher();

  private Digest() {}

  /** The record is a map, or Avro from the Storage Read API. */
  static long of(List<Field> fields, Object record) {
    Digest digest = new Digest();
    digest.addRecord(fields, record);
    return digest.hasher.hash().asLong();
  }

  private void addRecord(List<Field> fields, Object record) {
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      // By position, since BigQuery may spell a name in another case.
      Object value =
          record instanceof GenericRecord avro
              ? avro.get(i)
              : ((Map<?, ?>) record).get(field.name());
      if (field.repeated()) {
        List<?> records = value == null ? List.of() : (List<?>) value;
        // BigQuery keeps an array's order, but Bigtable gives families in none.
        hasher
            .putInt(records.size())
            .putLong(records.stream().mapToLong(one -> of(field.fields(), one)).sum());
      } else {
        hasher.putBoolean(value != null);
        if (value != null) {
          addValue(field.type(), value);
        }
      }
    }
  }

  private void addValue(ColumnType type, Object value) {
    switch (type) {
      case BYTES -> {
        ByteBuffer bytes =
            value instanceof ByteString own
                ? own.asReadOnlyByteBuffer()
                : ((ByteBuffer) value).duplicate();
        hasher.putInt(bytes.remaining()).putBytes(bytes);
      }
      case DECIMAL ->
          addNumber(
              value instanceof ByteBuffer unscaled
                  ? new BigDecimal(
                      new BigInteger(ByteString.copyFrom(unscaled.duplicate()).toByteArray()),
                      ColumnType.SCALE)
                  : (BigDecimal) value);
      case TIMESTAMP ->
          hasher.putLong(value instanceof Instant time ? Micros.of(time) : (Long) value);
      // BigQuery keeps no negative zero.
      case FLOAT64 -> hasher.putDouble((Double) value + 0.0);
      case JSON, PROTOBUF -> addJson(parse(value.toString()));
      default -> addText(value.toString());
    }
  }

  /** BigQuery sorts an object's names, and writes each number in its own way. */
  private void addJson(JsonNode json) {
    addText(json.getNodeType().name());
    hasher.putInt(json.size());
    if (json.isObject()) {
      json.properties().stream()
          .sorted(Map.Entry.comparingByKey())
          .forEach(
              field -> {
                addText(field.getKey());
                addJson(field.getValue());
              });
    } else if (json.isArray()) {
      json.forEach(this::addJson);
    } else if (json.isNumber()) {
      // It keeps a whole number of 64 bits as it is, and any other number as the nearest double.
      double nearest = json.doubleValue();
      if (json.isIntegralNumber()
          && (json.canConvertToLong()
              || (nearest > 0 && json.bigIntegerValue().bitLength() <= Long.SIZE))) {
        addNumber(json.decimalValue());
      } else if (nearest % 1 == 0) {
        addNumber(new BigDecimal(nearest));
      } else {
        hasher.putDouble(nearest);
      }
    } else {
      addText(json.asText());
    }
  }

  private void addNumber(BigDecimal number) {
    addText(number.stripTrailingZeros().toPlainString());
  }

  private void addText(String text) {
    hasher.putInt(text.length()).putUnencodedChars(text);
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      return TextNode.valueOf(json);
    }
  }
}
