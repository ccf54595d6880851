package dev.freshet.cli.tail;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.cloud.bigtable.data.v2.models.AddToCell;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.DeleteCells;
import com.google.cloud.bigtable.data.v2.models.DeleteFamily;
import com.google.cloud.bigtable.data.v2.models.Entry;
import com.google.cloud.bigtable.data.v2.models.MergeToCell;
import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.SetCell;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.cloud.bigtable.data.v2.models.Value;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.cli.columns.Mapping;
import dev.freshet.cli.shell.EventText;
import dev.freshet.columns.ColumnName;
import dev.freshet.columns.Selection;
import dev.freshet.columns.Values;
import dev.freshet.google.GoogleCloud;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A change or a row to read on a screen. Bytes outside printable ASCII are escaped, so none can
 * steer a terminal.
 *
 * @param columns with {@code errors}, as a message has them
 */
record TailEntry(
    Instant commitTime,
    String rowKey,
    String type,
    List<String> entries,
    Optional<JsonNode> columns,
    Optional<JsonNode> errors) {
  /** Empty if the filters leave nothing of it. */
  static Optional<TailEntry> of(ChangeStreamMutation change, Mapping mapping) {
    List<String> entries = new ArrayList<>();
    List<Values> typed = new ArrayList<>(List.of(mapping.columns().ofKey(change.getRowKey())));
    for (Entry entry : change.getEntries()) {
      if (entry instanceof SetCell set
          && mapping.selection().keeps(set.getFamilyName(), set.getQualifier())) {
        ColumnName cell = new ColumnName(set.getFamilyName(), set.getQualifier());
        entries.add("set " + describe(cell, mapping.shown(cell, set.getValue())));
        typed.add(mapping.columns().ofCell(cell, mapping.shown(cell, set.getValue())));
      } else {
        describe(entry, mapping.selection()).ifPresent(entries::add);
      }
    }
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(of(change, Text.of(change.getType()), entries, typed));
  }

  /** Reads the changed rows as they now are, in one call. */
  static List<TailEntry> ofRows(
      List<ChangeStreamMutation> changes, Mapping mapping, GoogleCloud google) {
    List<ChangeStreamMutation> kept =
        changes.stream().filter(change -> isKept(change, mapping.selection())).toList();
    // A query that names no row would read the whole table.
    if (kept.isEmpty()) {
      return List.of();
    }
    Query query =
        Query.create(TableId.of(mapping.source().table())).filter(mapping.query().filter());
    kept.stream().map(ChangeStreamMutation::getRowKey).distinct().forEach(query::rowKey);
    Map<ByteString, Row> rows = Maps.uniqueIndex(google.rows(mapping.source(), query), Row::getKey);
    return kept.stream()
        .map(change -> ofRow(change, Optional.ofNullable(rows.get(change.getRowKey())), mapping))
        .toList();
  }

  private static boolean isKept(ChangeStreamMutation change, Selection selection) {
    return change.getEntries().stream()
        .anyMatch(
            entry ->
                entry instanceof SetCell set
                    ? selection.keeps(set.getFamilyName(), set.getQualifier())
                    : describe(entry, selection).isPresent());
  }

  private static TailEntry ofRow(ChangeStreamMutation change, Optional<Row> row, Mapping mapping) {
    return row.flatMap(mapping::cellsOf)
        .map(
            cells ->
                of(
                    change,
                    "row",
                    cells.entrySet().stream()
                        .filter(unused -> mapping.columns().isEmpty())
                        .map(cell -> describe(cell.getKey(), cell.getValue()))
                        .toList(),
                    List.of(mapping.columns().ofRow(change.getRowKey(), cells))))
        .orElseGet(() -> of(change, "row-deleted", List.of(), List.of()));
  }

  String line() {
    return Stream.of(
                EventText.time(commitTime),
                rowKey,
                Text.brief(String.join(", ", entries)),
                columns.map(TailEntry::ascii).orElse(""),
                errors.map(TailEntry::ascii).orElse(""))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("  "))
        + (type.equals("user") || type.equals("row") ? "" : " (" + type + ")");
  }

  private static TailEntry of(
      ChangeStreamMutation change, String type, List<String> entries, List<Values> typed) {
    ObjectNode columns = Json.MAPPER.createObjectNode();
    ArrayNode errors = Json.MAPPER.createArrayNode();
    typed.stream()
        .map(Mapping::json)
        .forEach(
            values -> {
              columns.setAll(values.withObjectProperty("columns"));
              errors.addAll(values.withArrayProperty("errors"));
            });
    return new TailEntry(
        change.getCommitTime(),
        TextFormat.escapeBytes(change.getRowKey()),
        type,
        entries,
        Optional.<JsonNode>of(columns).filter(all -> !all.isEmpty()),
        Optional.<JsonNode>of(errors).filter(all -> !all.isEmpty()));
  }

  private static String describe(ColumnName cell, ByteString value) {
    return "%s:%s=\"%s\""
        .formatted(
            cell.family(), TextFormat.escapeBytes(cell.qualifier()), TextFormat.escapeBytes(value));
  }

  private static Optional<String> describe(Entry entry, Selection selection) {
    if (entry instanceof DeleteCells cells
        && selection.keeps(cells.getFamilyName(), cells.getQualifier())) {
      return Optional.of(
          "delete " + cells.getFamilyName() + ":" + TextFormat.escapeBytes(cells.getQualifier()));
    }
    if (entry instanceof DeleteFamily family && selection.keeps(family.getFamilyName())) {
      return Optional.of("delete " + family.getFamilyName());
    }
    if (entry instanceof AddToCell add && keeps(selection, add.getFamily(), add.getQualifier())) {
      return Optional.of("add to a cell of " + add.getFamily());
    }
    return entry instanceof MergeToCell merge
            && keeps(selection, merge.getFamily(), merge.getQualifier())
        ? Optional.of("merge into a cell of " + merge.getFamily())
        : Optional.empty();
  }

  private static boolean keeps(Selection selection, String family, Value qualifier) {
    return qualifier instanceof Value.RawValue raw
        ? selection.keeps(family, raw.getValue())
        : selection.keeps(family);
  }

  private static String ascii(JsonNode json) {
    try {
      return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
