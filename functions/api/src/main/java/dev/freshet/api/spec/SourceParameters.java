package dev.freshet.api.spec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.api.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The source parameters of Google's change-stream templates, which every template here takes. */
public final class SourceParameters {
  public static final String PROJECT = "bigtableReadProjectId";
  public static final String INSTANCE = "bigtableReadInstanceId";
  public static final String TABLE = "bigtableReadTableId";
  public static final String APP_PROFILE = "bigtableChangeStreamAppProfile";
  public static final String METADATA_INSTANCE = "bigtableChangeStreamMetadataInstanceId";
  public static final String METADATA_TABLE = "bigtableChangeStreamMetadataTableTableId";
  public static final String START = "bigtableChangeStreamStartTimestamp";
  public static final String NAME = "bigtableChangeStreamName";
  public static final String RESUME = "bigtableChangeStreamResume";
  public static final String IGNORE_FAMILIES = "bigtableChangeStreamIgnoreColumnFamilies";
  public static final String IGNORE_COLUMNS = "bigtableChangeStreamIgnoreColumns";

  /** Freshet's template alone takes this and the next three. */
  public static final String METADATA_APP_PROFILE = "bigtableChangeStreamMetadataAppProfile";

  public static final String ONLY = "bigtableChangeStreamOnly";
  public static final String HASH_COLUMNS = "bigtableChangeStreamHashColumns";
  public static final String HASH_KEY = "bigtableChangeStreamHashKey";

  /**
   * Google's Cloud Storage and Vector Search templates read this and ignore {@link
   * #METADATA_TABLE}.
   */
  public static final String OTHER_METADATA_TABLE = "bigtableMetadataTableTableId";

  /** Those that Freshet sets at each launch. */
  public static final Set<String> OWNED =
      Set.of(
          PROJECT,
          INSTANCE,
          TABLE,
          APP_PROFILE,
          METADATA_INSTANCE,
          METADATA_TABLE,
          START,
          NAME,
          RESUME,
          IGNORE_FAMILIES,
          IGNORE_COLUMNS,
          ONLY,
          HASH_COLUMNS,
          HASH_KEY,
          METADATA_APP_PROFILE,
          OTHER_METADATA_TABLE);

  private SourceParameters() {}

  /** The parameters that say what to read, leaving out from where. */
  public static Map<String, String> of(Source source) {
    Map<String, String> parameters = new TreeMap<>();
    parameters.put(PROJECT, source.project());
    parameters.put(INSTANCE, source.instance());
    parameters.put(TABLE, source.table());
    parameters.put(APP_PROFILE, source.appProfile());
    parameters.put(METADATA_INSTANCE, source.metadata().instance());
    parameters.put(METADATA_TABLE, source.metadata().table());
    parameters.put(IGNORE_FAMILIES, String.join(",", source.ignoreFamilies()));
    parameters.put(IGNORE_COLUMNS, String.join(",", source.ignoreColumns()));
    parameters.put(ONLY, String.join(",", source.only().orElse(List.of())));
    parameters.put(HASH_COLUMNS, String.join(",", source.hash().columns()));
    parameters.put(HASH_KEY, source.hash().keySecret().orElse(""));
    parameters.values().removeIf(String::isEmpty);
    return parameters;
  }

  /**
   * The reverse of {@link #of}: the spec's {@code source}, changed to read as the parameters do. It
   * has one spelling, so that equal sources are equal values.
   */
  public static ObjectNode section(TemplateParameters given, Spec spec) {
    Source source = spec.source();
    String instance = given.get(INSTANCE).orElse(source.instance());
    ObjectNode section =
        Json.MAPPER
            .<ObjectNode>valueToTree(source)
            .put("project", given.get(PROJECT).orElse(given.project()))
            .put("instance", instance)
            .put("table", given.get(TABLE).orElse(source.table()))
            .put("appProfile", given.get(APP_PROFILE).orElse(source.appProfile()));
    boolean googlesStorage = given.get("appName").equals(Optional.of("BigtableChangeStreamsToGcs"));
    ObjectNode metadata =
        section
            .withObjectProperty("metadata")
            .put("instance", given.get(METADATA_INSTANCE).orElse(instance))
            .put(
                "table",
                given
                    .get(OTHER_METADATA_TABLE)
                    .or(() -> googlesStorage ? Optional.empty() : given.get(METADATA_TABLE))
                    .orElse("__change_stream_md_table"));
    if (spec.sink().isEmpty()) {
      // A foreign template's follows the read profile.
      metadata.remove("appProfile");
    }
    List<String> families = TemplateParameters.items(given.get(IGNORE_FAMILIES).orElse(""));
    families.forEach(section.putArray("ignoreFamilies")::add);
    columns(given.get(IGNORE_COLUMNS).orElse(""), families)
        .forEach(section.putArray("ignoreColumns")::add);
    section.remove("only");
    given
        .get(ONLY)
        .ifPresent(rules -> TemplateParameters.items(rules).forEach(section.putArray("only")::add));
    section.set(
        "hash",
        Json.MAPPER.valueToTree(
            new Source.Hash(
                TemplateParameters.items(given.get(HASH_COLUMNS).orElse("")),
                given.get(HASH_KEY))));
    return section;
  }

  /** Each as {@code family:column} or {@code *:column}, without those that another rule covers. */
  static List<String> columns(String list, List<String> ignoredFamilies) {
    Set<String> rules = new TreeSet<>();
    for (String item : TemplateParameters.items(list)) {
      rules.add(ruleOf(item));
    }
    return rules.stream()
        .filter(rule -> !ignoredFamilies.contains(rule.substring(0, rule.indexOf(':'))))
        .filter(
            rule ->
                rule.startsWith("*:") || !rules.contains("*" + rule.substring(rule.indexOf(':'))))
        .toList();
  }

  /** A column with no family before it stands for that column in every family. */
  public static String ruleOf(String column) {
    int colon = column.indexOf(':');
    return colon > 0 ? column : "*:" + column.substring(colon + 1);
  }
}
