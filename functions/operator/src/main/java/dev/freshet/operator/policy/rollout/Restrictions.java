package dev.freshet.operator.policy.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.api.spec.Coverage;
import dev.freshet.api.spec.Filters;
import dev.freshet.api.spec.Sink;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.operator.state.Version;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Going back to an earlier version must not send again what a later one was told to withhold. */
public final class Restrictions {
  private Restrictions() {}

  /**
   * The earlier version with the later one's filters added. Empty if its sink cannot withhold as
   * much.
   */
  public static Optional<Version> carry(Version later, Version earlier) {
    Coverage wanted = Coverage.of(later.spec());
    Coverage had = Coverage.of(earlier.spec());
    if (!had.sendsMoreThan(wanted)) {
      return Optional.of(earlier);
    }
    ObjectNode spec = Json.MAPPER.valueToTree(earlier.spec());
    ObjectNode source = spec.withObjectProperty("source");
    source.putPOJO("ignoreFamilies", union(earlier, later, Source::ignoreFamilies));
    source.putPOJO("ignoreColumns", union(earlier, later, Source::ignoreColumns));
    source.putPOJO("futureFamilies", union(earlier, later, Source::futureFamilies));
    source.putPOJO("futureColumns", union(earlier, later, Source::futureColumns));
    Optional<List<String>> only = allowedByBoth(earlier.spec().source(), later.spec().source());
    if (only.filter(List::isEmpty).isPresent()) {
      return Optional.empty();
    }
    only.ifPresent(rules -> source.putPOJO("only", rules));
    Source.Hash hash = later.spec().source().hash();
    source.putPOJO(
        "hash",
        new Source.Hash(
            union(earlier, later, one -> one.hash().columns()),
            hash.keySecret().or(earlier.spec().source().hash()::keySecret)));
    // A template of someone's own may know nothing of these.
    if (earlier.spec().sink().isEmpty()
        && (later.spec().source().only().isPresent() || !hash.columns().isEmpty())
        && !earlier.template().equals(later.template())) {
      return Optional.empty();
    }
    if (wanted.stripsValues() && !had.stripsValues()) {
      Optional<Sink> stripping = earlier.spec().sink().flatMap(Sink::withoutValues);
      if (stripping.isEmpty()) {
        return Optional.empty();
      }
      spec.putPOJO("sink", stripping.get());
    }
    return Optional.of(new Version(Json.read(Json.write(spec), Spec.class), earlier.template()));
  }

  /** Completes a sentence about going back. */
  public static String describe(Version later, Version carried, Version earlier) {
    // The columns of a row are its shape, and go back with the sink that they belong to.
    List<String> exposed = Coverage.of(carried.spec()).exposesBeyond(Coverage.of(later.spec()));
    return (carried.equals(earlier)
            ? ""
            : "; it keeps the newer %s, which only a deploy lifts"
                .formatted(VersionDiff.between(earlier, carried).fields()))
        + (exposed.isEmpty()
            ? ""
            : "; the sink will again get %s, which only the source's filters withhold through a rollback"
                .formatted(Text.brief(String.join(", ", exposed))));
  }

  /** Absent if neither has an allow-list. */
  private static Optional<List<String>> allowedByBoth(Source one, Source other) {
    return one.only()
        .or(other::only)
        .map(
            unused ->
                Stream.of(one, other)
                    .flatMap(source -> source.only().orElse(List.of()).stream())
                    .filter(rule -> Filters.of(one).allows(rule) && Filters.of(other).allows(rule))
                    .distinct()
                    .toList());
  }

  private static List<String> union(
      Version one, Version other, Function<Source, List<String>> list) {
    return Stream.of(one, other)
        .flatMap(version -> list.apply(version.spec().source()).stream())
        .distinct()
        .toList();
  }
}
