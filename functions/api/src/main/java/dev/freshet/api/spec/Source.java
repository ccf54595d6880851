package dev.freshet.api.spec;

import static dev.freshet.api.spec.UpgradePath.DRAIN;
import static dev.freshet.api.spec.UpgradePath.NONE;
import static dev.freshet.api.spec.UpgradePath.REFUSED;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.api.input.Fields;
import dev.freshet.api.input.Format;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The table to read, and where the connector keeps its place.
 *
 * @param only the families and columns to send; absent for all
 * @param futureFamilies families that a filter may name although the table lacks them
 * @param futureColumns columns that a filter may name although they look like misspellings
 */
public record Source(
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @OnChange(REFUSED) String project,
    @OnChange(REFUSED) String instance,
    @OnChange(REFUSED) String table,
    @OnChange(DRAIN) String appProfile,
    @OnChange(NONE) Optional<Instant> startTime,
    Metadata metadata,
    @OnChange(DRAIN) Optional<List<String>> only,
    @OnChange(DRAIN) List<String> ignoreFamilies,
    @OnChange(DRAIN) List<String> ignoreColumns,
    @OnChange(DRAIN) Hash hash,
    @OnChange(NONE) List<String> futureFamilies,
    @OnChange(NONE) List<String> futureColumns) {

  public record Metadata(
      @OnChange(REFUSED) String instance,
      @OnChange(REFUSED) String table,
      @OnChange(DRAIN) String appProfile) {}

  /**
   * The columns that are sent as an HMAC of their values, and the version of the secret that keys
   * it.
   */
  public record Hash(List<String> columns, Optional<String> keySecret) {
    static Hash read(Fields fields) {
      Hash hash =
          new Hash(
              fields.list("columns", Names.ONE_COLUMN), Secrets.read(fields, "keySecret", true));
      if (hash.columns.isEmpty() != hash.keySecret.isEmpty()) {
        fields.problem(
            hash.columns.isEmpty() ? "columns" : "keySecret",
            "is required; columns and keySecret go together");
      }
      return hash;
    }
  }

  public TableName tableName() {
    return new TableName(project, instance, table);
  }

  public TableName metadataTableName() {
    return new TableName(project, metadata.instance(), metadata.table());
  }

  static Source read(Fields fields, String defaultProject, boolean foreign) {
    ResourcePath path = new ResourcePath(fields);
    path.take("project", Names.PROJECT, "projects");
    path.take("instance", Names.INSTANCE, "projects", "instances");
    path.take("table", Names.TABLE, "projects", "instances", "tables");
    path.take("appProfile", Names.APP_PROFILE, "projects", "instances", "appProfiles");
    String project = path.part("projects").orElse(defaultProject);
    String instance = path.required("instances", "instance", Names.INSTANCE);
    String appProfile = path.part("appProfiles").orElse("freshet-read");
    return new Source(
        project,
        instance,
        path.required("tables", "table", Names.TABLE),
        appProfile,
        fields.optional("startTime", Format.TIME),
        metadata(
            fields.object("metadata"),
            project,
            instance,
            foreign ? Optional.of(appProfile) : Optional.empty()),
        only(fields),
        fields.list("ignoreFamilies", Names.FAMILY),
        fields.list("ignoreColumns", Names.COLUMN),
        Hash.read(fields.object("hash")),
        fields.list("futureFamilies", Names.FAMILY),
        fields.list("futureColumns", Names.COLUMN));
  }

  /** A list whose items were all commented out must not turn into no list at all. */
  private static Optional<List<String>> only(Fields fields) {
    List<String> only = fields.list("only", Names.FAMILY_OR_COLUMN);
    if (only.isEmpty() && fields.names().contains("only")) {
      fields.problem("only", "is empty; list what may be sent, or remove it to send everything");
    }
    return Optional.of(only).filter(rules -> !rules.isEmpty());
  }

  /** A foreign template has no parameter for the metadata profile, and uses the read profile. */
  private static Metadata metadata(
      Fields fields, String project, String instance, Optional<String> fixedProfile) {
    ResourcePath path = new ResourcePath(fields).under("projects", project);
    path.take("instance", Names.INSTANCE, "projects", "instances");
    path.take("table", Names.TABLE, "projects", "instances", "tables");
    path.take("appProfile", Names.APP_PROFILE, "projects", "instances", "appProfiles");
    String profile = path.part("appProfiles").orElse("freshet-metadata");
    if (fields.has("appProfile") && !fixedProfile.orElse(profile).equals(profile)) {
      fields.problem(
          "appProfile",
          "must equal source.appProfile for a template of your own, which uses one profile for"
              + " both");
    }
    return new Metadata(
        path.part("instances").orElse(instance),
        path.part("tables").orElse("__change_stream_md_table"),
        fixedProfile.orElse(profile));
  }
}
