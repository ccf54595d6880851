package dev.freshet.cli.columns;

import static com.google.cloud.bigtable.data.v2.models.Filters.FILTERS;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.admin.v2.Type;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.RowCell;
import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import dev.freshet.api.spec.Column;
import dev.freshet.api.spec.Source;
import dev.freshet.api.text.Json;
import dev.freshet.columns.ColumnName;
import dev.freshet.columns.ColumnType;
import dev.freshet.columns.KeySchema;
import dev.freshet.columns.TypeGuess;
import dev.freshet.google.GoogleCloud;
import dev.freshet.google.RowSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Proposes a spec's {@code columns} from a table's schema and a sample of its rows. */
public final class Proposal {
  private static final int MOST_COLUMNS = 100;
  private static final List<String> DELIMITERS = List.of("#", "|", ":", "/");

  private final Set<String> taken = new HashSet<>(Column.RESERVED);
  private final List<String> lines = new ArrayList<>();

  private Proposal() {}

  /** The section as YAML, with a comment on each guess. Empty if there is nothing to go by. */
  public static String of(GoogleCloud google, Source source) {
    Table table = google.describe(source.tableName());
    List<Row> rows = RowSample.of(google.clients(), source, FILTERS.limit().cellsPerColumn(1));
    Proposal proposal = new Proposal();
    proposal.addKey(new KeySchema(table.getRowKeySchema()), rows);
    proposal.addCells(table, rows);
    return proposal.lines.isEmpty()
        ? ""
        : "columns:  # From %d sampled rows. Check each guess, and rename or remove what you like.\n%s\n\n"
            .formatted(rows.size(), String.join("\n", proposal.lines));
  }

  private void addKey(KeySchema schema, List<Row> rows) {
    schema
        .fields()
        .forEach(
            (field, type) ->
                add(field, "keyField: " + Json.write(field), type, "from the row key schema"));
    if (!schema.fields().isEmpty() || !rows.stream().allMatch(row -> row.getKey().isValidUtf8())) {
      return;
    }
    for (String delimiter : DELIMITERS) {
      List<Integer> counts =
          rows.stream()
              .map(row -> row.getKey().toStringUtf8().split(Pattern.quote(delimiter), -1).length)
              .distinct()
              .toList();
      if (counts.size() == 1 && counts.get(0) > 1 && counts.get(0) <= 10) {
        IntStream.range(0, counts.get(0))
            .forEach(
                part ->
                    add(
                        "key_" + part,
                        "key: %d, delimiter: %s".formatted(part, Json.write(delimiter)),
                        ColumnType.STRING,
                        "guess: every sampled key has this part"));
        return;
      }
    }
  }

  private void addCells(Table table, List<Row> rows) {
    Map<ColumnName, List<ByteString>> values = new LinkedHashMap<>();
    for (Row row : rows) {
      for (RowCell cell : row.getCells()) {
        values
            .computeIfAbsent(
                new ColumnName(cell.getFamily(), cell.getQualifier()), name -> new ArrayList<>())
            .add(cell.getValue());
      }
    }
    // A qualifier that hardly any row shares is data, such as a time or an id, and names no column.
    List<ColumnName> usual =
        values.keySet().stream()
            .filter(
                name ->
                    name.qualifier().isValidUtf8()
                        && name.qualifier().toStringUtf8().matches("(?!\\s)\\P{C}{0,200}(?<!\\s)")
                        && 50 * values.getOrDefault(name, List.of()).size() >= rows.size())
            .limit(MOST_COLUMNS)
            .sorted(Comparator.comparing(ColumnName::toString))
            .toList();
    for (ColumnName name : usual) {
      Type stored =
          table
              .getColumnFamiliesOrDefault(name.family(), ColumnFamily.getDefaultInstance())
              .getValueType();
      List<ByteString> sample = values.getOrDefault(name, List.of());
      String qualifier = name.qualifier().toStringUtf8();
      String wanted =
          taken.contains(identifier(qualifier).toLowerCase(Locale.ROOT))
              ? name.toString()
              : qualifier;
      if (stored.hasAggregateType()) {
        add(
            wanted,
            "cell: " + Json.write(name.toString()),
            stored.getAggregateType().hasHllppUniqueCount() ? ColumnType.BYTES : ColumnType.INT64,
            "an aggregate");
      } else {
        add(
            wanted,
            "cell: " + Json.write(name.toString()),
            TypeGuess.of(sample),
            "guess: from %d value(s)".formatted(sample.size()));
      }
    }
    if (usual.size() < values.size()) {
      lines.add(
          "  # %d rarer or unprintable column(s) are left out."
              .formatted(values.size() - usual.size()));
    }
  }

  private void add(String wanted, String origin, ColumnType type, String why) {
    String name = identifier(wanted);
    for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
      name = identifier(wanted) + "_" + number;
    }
    lines.add(
        "  %s: {%s, type: %s}  # %s"
            .formatted(
                name.matches("(?i)null|true|false|yes|no|on|off|y|n") ? Json.write(name) : name,
                origin,
                type.label(),
                why));
  }

  private static String identifier(String text) {
    String plain = Ascii.truncate(text.replaceAll("\\W+", "_"), 100, "");
    return plain.matches("[A-Za-z].*") ? plain : "c_" + plain;
  }
}
