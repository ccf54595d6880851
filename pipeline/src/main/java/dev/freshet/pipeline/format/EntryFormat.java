package dev.freshet.pipeline.format;

import com.google.protobuf.ByteString;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.Parts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A format of Google's templates, with one record for each entry. {@link Formats} makes them.
 *
 * @param textOnly the fields that hold only UTF-8, each with the parameter that would lift that
 */
public record EntryFormat(
    Syntax syntax,
    List<TemplateField> fields,
    Map<TemplateField, String> textOnly,
    boolean stripValues)
    implements Format {

  public enum Syntax {
    MESSAGE_JSON,
    PROTOBUF_JSON,
    FILE_JSON,
    PROTOBUF,
    TABLE_ROW,
    AVRO,
    AVRO_JSON,
    AVRO_CELLS
  }

  public EntryFormat withoutValues() {
    return new EntryFormat(syntax, fields, textOnly, true);
  }

  @Override
  public boolean hasMarkers() {
    return false;
  }

  @Override
  public boolean writesText() {
    return !textOnly.isEmpty();
  }

  @Override
  public void encode(Change change, int maxBytes, Output out) throws IOException {
    for (int index = 0; index < change.entries().size(); index++) {
      Change part = Parts.entry(change, index);
      EntryFields values = EntryFields.of(this, part);
      Optional<String> refusal = refusal(values, maxBytes);
      if (refusal.isPresent()) {
        out.refuse(part, refusal.get());
        continue;
      }
      byte[] record = write(values);
      if (record.length > maxBytes) {
        out.refuse(part, tooLarge(values, maxBytes));
      } else {
        out.accept(part, record);
      }
    }
  }

  /** What the record of a change of one entry would hold, without encoding it. */
  public Map<TemplateField, Object> valuesOf(Change entry) {
    return EntryFields.of(this, entry).values();
  }

  private Optional<String> refusal(EntryFields values, int maxBytes) {
    // Checked before encoding, which could take six times the memory of a 100 MB cell.
    if (values.get(TemplateField.VALUE) instanceof ByteString value && value.size() > maxBytes) {
      return Optional.of(Records.tooLarge(maxBytes));
    }
    for (TemplateField field : fields) {
      if (textOnly.containsKey(field)
          && values.get(field) instanceof ByteString bytes
          && !bytes.isValidUtf8()) {
        return Optional.of("The %s is not UTF-8. %s".formatted(field.camelName(), remedy(field)));
      }
    }
    return Optional.empty();
  }

  private String tooLarge(EntryFields values, int maxBytes) {
    boolean escaped = syntax != Syntax.TABLE_ROW && textOnly.containsKey(TemplateField.VALUE);
    return escaped && values.change().weight() * 4 / 3 < maxBytes
        ? "The value's escapes take it over the sink's limit. " + remedy(TemplateField.VALUE)
        : Records.tooLarge(maxBytes);
  }

  /** Most jobs are launched from a spec, which takes no template parameter. */
  private String remedy(TemplateField field) {
    return "In a spec, sink.%s: [%s] would carry it; in a launch, %s=true."
        .formatted(
            syntax == Syntax.TABLE_ROW ? "bytes" : "base64",
            field == TemplateField.ROW_KEY
                ? "row-keys"
                : field == TemplateField.COLUMN ? "qualifiers" : "values",
            textOnly.get(field));
  }

  private byte[] write(EntryFields values) throws IOException {
    ByteArrayOutputStream out = Records.bufferFor(values.change());
    switch (syntax) {
      case MESSAGE_JSON, PROTOBUF_JSON, FILE_JSON -> JsonRecords.write(values, out);
      case PROTOBUF, TABLE_ROW -> ProtobufRecords.write(values, out);
      case AVRO -> AvroRecords.writeBinary(values, out);
      case AVRO_JSON -> AvroRecords.writeJson(values, out);
      case AVRO_CELLS -> AvroRecords.writeCells(values, out);
    }
    return out.toByteArray();
  }
}
