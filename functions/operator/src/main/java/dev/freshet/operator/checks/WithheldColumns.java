package dev.freshet.operator.checks;

import dev.freshet.api.input.Problem;
import dev.freshet.api.spec.Coverage;
import dev.freshet.api.spec.Filters;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.spec.TemplateParameters;
import dev.freshet.api.text.Text;
import dev.freshet.operator.ports.ChangeStreams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A misspelt qualifier in a hash or an ignored column would leave the real column in the clear. A
 * table has no list of its qualifiers, and a column may be rare. So a name counts as misspelt only
 * if a sample of rows lacks it, and has one much like it that would be sent.
 */
final class WithheldColumns {
  private WithheldColumns() {}

  /** Only new names are judged, so that a later column of the table breaks no later deploy. */
  static List<Problem> check(
      Source source, Optional<TemplateParameters> before, ChangeStreams streams) {
    Filters filters = Filters.of(source);
    List<String> known =
        Stream.concat(
                before.stream().flatMap(earlier -> withheld(Coverage.of(earlier).filters())),
                source.futureColumns().stream().map(SourceParameters::ruleOf))
            .toList();
    List<String> added = withheld(filters).filter(rule -> !known.contains(rule)).sorted().toList();
    List<Problem> problems = new ArrayList<>();
    if (added.isEmpty()) {
      return problems;
    }
    Set<String> sample =
        Checks.attempt("source.table", problems, () -> Optional.of(streams.sampleColumns(source)))
            .orElse(Set.of());
    for (String rule : added) {
      meant(rule, sample, filters)
          .ifPresent(
              column ->
                  problems.add(
                      Problem.at(
                          filters.hashed().contains(rule)
                              ? "source.hash.columns"
                              : "source.ignoreColumns",
                          "no sampled row has %s; did you mean %s, which would be sent in the clear? If the name is right, list it in source.futureColumns too"
                              .formatted(Text.brief(rule), Text.brief(column)))));
    }
    return problems;
  }

  /** Under the same family: a qualifier like the rule's. Under another: the same qualifier. */
  private static Optional<String> meant(String rule, Set<String> sample, Filters filters) {
    if (sample.stream()
        .anyMatch(
            column -> isInFamily(column, rule) && qualifierOf(column).equals(qualifierOf(rule)))) {
      return Optional.empty();
    }
    return sample.stream()
        .filter(column -> filters.sends(column) && !filters.hashed().contains(column))
        .filter(
            column ->
                isInFamily(column, rule)
                    ? Text.nearest(qualifierOf(rule), List.of(qualifierOf(column))).isPresent()
                    : qualifierOf(column).equals(qualifierOf(rule)))
        .min(String::compareTo);
  }

  private static boolean isInFamily(String column, String rule) {
    return List.of("*", FilterNames.familyOf(column)).contains(FilterNames.familyOf(rule));
  }

  private static Stream<String> withheld(Filters filters) {
    return Stream.concat(filters.ignoredColumns().stream(), filters.hashed().stream()).distinct();
  }

  private static String qualifierOf(String column) {
    return column.substring(column.indexOf(':') + 1);
  }
}
