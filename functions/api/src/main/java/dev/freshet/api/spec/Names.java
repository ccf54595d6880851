package dev.freshet.api.spec;

import dev.freshet.api.input.Format;
import java.util.Optional;

/** The shape of every name that reaches a filter, a path or a label. */
public final class Names {
  public static final int LONGEST_PIPELINE = 40;

  /** Short enough for a label's value, with room for a helper job's suffix. */
  public static final Format<String> PIPELINE =
      Format.matching(
          "a name of up to 40 lower-case letters, digits and hyphens that starts with a letter,"
              + " such as orders",
          "[a-z]([-a-z0-9]{0,38}[a-z0-9])?");

  public static final Format<String> JOB_NAME =
      Format.matching("a Dataflow job name", "[a-z]([-a-z0-9]{0,1022}[a-z0-9])?");
  public static final Format<String> JOB_ID =
      Format.matching(
          "a Dataflow job id, such as 2027-03-01_02_00_00-1234567890", "\\w[-\\w]{0,127}");
  public static final Format<String> STREAM_NAME =
      Format.matching(
          "a change-stream name of up to 200 characters, with no # or space",
          "[\\p{Graph}&&[^#]]{1,200}");
  public static final Format<String> REQUEST_ID =
      Format.matching(
          "up to 128 letters, digits and punctuation marks, with no space", "\\p{Graph}{1,128}");

  public static final Format<String> CLUSTER = Format.matching("a cluster's id", "[a-z][-a-z0-9]*");

  static final Format<String> PROJECT =
      Format.matching(
          "a project id, such as my-project", "([-a-z0-9.]{1,63}:)?[a-z0-9][-a-z0-9]{0,62}");
  static final Format<String> REGION =
      Format.matching("a region, such as us-central1", "[a-z]{2,20}-[a-z]{2,20}\\d{1,2}");
  static final Format<String> ZONE =
      Format.matching("a zone, such as us-central1-a", "[a-z]{2,20}-[a-z]{2,20}\\d{1,2}-[a-z]");
  static final Format<String> INSTANCE =
      Format.matching("a Bigtable instance id, such as shop", "[a-z][-a-z0-9]{0,32}");
  static final Format<String> TABLE =
      Format.matching("a Bigtable table id, such as orders", "\\w[-.\\w]{0,49}");
  static final Format<String> APP_PROFILE =
      Format.matching("an app profile id, such as freshet-read", "\\w[-.\\w]{0,49}");
  static final Format<String> FAMILY =
      Format.matching("a column family, one to a list item", "[-.\\w]{1,64}");
  static final Format<String> COLUMN =
      Format.matching(
          "family:column or *:column with no comma, one to a list item", "[^,\\p{Cc}]{1,1024}");
  static final Format<String> ONE_COLUMN =
      Format.matching(
          "family:column with no comma, one to a list item",
          "[-.\\w]{1,64}:(?!\\*$)[^,\\p{Cc}]{0,1024}");

  static final Format<String> FAMILY_OR_COLUMN =
      Format.matching(
          "a family or family:column with no comma, one to a list item",
          "[-.\\w]{1,64}(:(?!\\*$)[^,\\p{Cc}]{0,1024})?");

  static final Format<String> TOPIC =
      Format.matching(
          "a Pub/Sub topic id of 3 or more characters, such as orders-changes",
          "(?!goog)[A-Za-z][-.~+%\\w]{2,254}");
  static final Format<String> STORAGE_PATH =
      Format.matching(
          "a path such as gs://my-bucket/templates/name.json",
          "gs://[a-z0-9][-._a-z0-9]{1,221}/[^\\s#*?]{1,1024}");

  /** Always ends in a slash, so that an allowed folder does not let in its longer namesakes. */
  static final Format<String> STORAGE_FOLDER =
      Format.matching(
              "a folder such as gs://my-bucket/changes/",
              "gs://[a-z0-9][-._a-z0-9]{1,221}(?!.*/\\.\\.?(/|$))(/[^\\s#*?\\[\\]]{0,800})?")
          .map("", path -> Optional.of(path.endsWith("/") ? path : path + "/"));

  static final Format<String> FILE_PREFIX =
      Format.matching("up to 100 letters, digits, _, . and -", "[-.\\w]{1,100}");
  static final Format<String> DATASET =
      Format.matching("a BigQuery dataset id, such as shop", "\\w{1,1000}");
  static final Format<String> BIGQUERY_TABLE =
      Format.matching("a BigQuery table id, such as orders_changelog", "[-\\w]{1,1000}");
  static final Format<String> OMISSIBLE_COLUMN =
      Format.matching(
          "one of is_gc, source_instance, source_cluster, source_table, tiebreaker,"
              + " big_query_commit_timestamp",
          "is_gc|source_(instance|cluster|table)|tiebreaker|big_query_commit_timestamp");
  static final Format<String> PARAMETER =
      Format.matching("a parameter name, such as outputTable", "[A-Za-z]\\w{0,127}");
  static final Format<String> MACHINE_TYPE =
      Format.matching("a machine type, such as n2-standard-2", "[a-z][-a-z0-9]{1,62}");
  static final Format<String> SERVICE_ACCOUNT =
      Format.matching("a service account's email address", "[-a-z0-9]{1,63}@[-.a-z0-9]{1,190}");
  static final Format<String> EXPERIMENT =
      Format.matching(
          "an experiment, such as enable_lineage, one to a list item",
          "[a-z]\\w{0,127}(=[\\p{Graph}&&[^,]]{1,512})?");
  static final Format<String> LABEL_KEY =
      Format.matching(
          "a label key of up to 63 lower-case letters, digits, _ and - that starts with a letter,"
              + " and not with freshet- or goog-",
          "(?!freshet-|goog-)[a-z][-_a-z0-9]{0,62}");
  static final Format<String> LABEL_VALUE =
      Format.matching(
          "a label value of up to 63 lower-case letters, digits, _ and -", "[-_a-z0-9]{0,63}");

  private Names() {}
}
