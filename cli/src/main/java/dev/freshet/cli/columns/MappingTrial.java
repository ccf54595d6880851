package dev.freshet.cli.columns;

import com.google.cloud.bigtable.data.v2.models.Row;
import dev.freshet.api.input.Problem;
import dev.freshet.api.spec.Spec;
import dev.freshet.columns.Column;
import dev.freshet.columns.ColumnName;
import dev.freshet.columns.Columns;
import dev.freshet.columns.RowQuery;
import dev.freshet.columns.Values;
import dev.freshet.google.GoogleCloud;
import dev.freshet.google.RowSample;
import dev.freshet.operator.cloud.CloudException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How a spec's columns and hashes fare on a sample of rows.
 *
 * @param notes what may be a typo, or only a rare column
 */
public record MappingTrial(List<Problem> problems, List<String> notes) {
  public static MappingTrial of(Spec spec, GoogleCloud google) throws IOException {
    List<Problem> problems = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    if (spec.columns().isEmpty() && spec.source().hash().columns().isEmpty()) {
      return new MappingTrial(problems, notes);
    }
    try {
      Mapping mapping = Mapping.of(spec, google);
      List<Row> rows =
          RowSample.of(
              google.clients(),
              spec.source(),
              new RowQuery(mapping.selection(), Columns.NONE).filter());
      List<Values> sample =
          rows.stream()
              .flatMap(
                  row ->
                      mapping
                          .cellsOf(row)
                          .map(cells -> mapping.columns().ofRow(row.getKey(), cells))
                          .stream())
              .toList();
      Map<String, List<Values.Failure>> byColumn =
          sample.stream()
              .flatMap(row -> row.failures().stream())
              .collect(Collectors.groupingBy(Values.Failure::column));
      for (Column column : mapping.columns().all()) {
        List<Values.Failure> failures = byColumn.getOrDefault(column.name(), List.of());
        if (!failures.isEmpty()) {
          problems.add(
              Problem.at(
                  "columns." + column.name(),
                  "would be null in %d of %d sampled rows, whose bytes are no %s. %s"
                      .formatted(
                          failures.size(),
                          sample.size(),
                          column.type().label(),
                          failures.get(0).reason())));
        } else if (sample.stream()
            .noneMatch(
                row -> row.byColumn().getOrDefault(column.name(), Optional.empty()).isPresent())) {
          notes.add(
              "columns.%s has no value in any of %d sampled rows."
                  .formatted(column.name(), sample.size()));
        }
      }
      spec.source().hash().columns().stream()
          .map(ColumnName::parse)
          .filter(
              cell ->
                  rows.stream()
                      .allMatch(row -> row.getCells(cell.family(), cell.qualifier()).isEmpty()))
          .forEach(
              cell ->
                  notes.add(
                      "source.hash.columns names %s, which none of %d sampled rows has. If it is misspelt, the real column is sent in the clear."
                          .formatted(cell, rows.size())));
    } catch (IllegalArgumentException e) {
      problems.add(Problem.at("columns", String.valueOf(e.getMessage())));
    } catch (CloudException e) {
      problems.add(
          new Problem(
              "columns",
              0,
              "cannot be tried on the table's rows (%s)".formatted(e.describe()),
              e.status() == CloudException.Status.PERMISSION_DENIED));
    }
    return new MappingTrial(problems, notes);
  }
}
