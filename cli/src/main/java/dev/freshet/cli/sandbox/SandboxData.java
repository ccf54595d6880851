package dev.freshet.cli.sandbox;

import dev.freshet.api.input.Document;
import dev.freshet.api.input.Fields;
import dev.freshet.api.input.Format;
import dev.freshet.cli.command.InputFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a user gives a sandbox.
 *
 * @param kafka entries for the deployment's allow-list
 */
public record SandboxData(
    List<Table> tables,
    List<String> topics,
    List<String> datasets,
    List<String> buckets,
    Map<String, String> secrets,
    List<String> kafka) {
  /** Named as INSTANCE/TABLE. One that exists already needs only what is to be added. */
  public record Table(
      String name, List<Family> families, Optional<Duration> retention, List<SampleRow> rows) {}

  public static final SandboxData NONE =
      new SandboxData(List.of(), List.of(), List.of(), List.of(), Map.of(), List.of());

  static final Format<String> TABLE =
      Format.matching(
          "INSTANCE/TABLE, such as bank/accounts", "[a-z][-a-z0-9]{0,32}/\\w[-.\\w]{0,49}");
  static final Format<String> TOPIC =
      Format.matching(
          "a Pub/Sub topic id of 3 or more characters, such as account-changes",
          "(?!goog)[A-Za-z][-.~+%\\w]{2,254}");
  static final Format<String> DATASET =
      Format.matching(
          "a BigQuery dataset id of letters, digits and _, such as bank", "\\w{1,1000}");
  static final Format<String> BUCKET =
      Format.matching(
              "a bucket's name, such as bank-archive",
              "(gs://)?[a-z0-9][-._a-z0-9]{1,220}[a-z0-9]/?")
          .map("", name -> Optional.of(name.replaceAll("^gs://|/$", "")));
  static final Format<String> SECRET =
      Format.matching("a secret's id, such as kafka-password", "[-\\w]{1,255}");

  /** With no topic, it allows every topic of that broker. */
  static final Format<String> KAFKA =
      Format.matching(
              "a broker such as localhost:9092, or one topic such as kafka://localhost:9092/orders",
              "(kafka://)?[a-zA-Z0-9][-.a-zA-Z0-9]{0,252}:\\d{1,5}(/[-.\\w]{1,249}|/[-.\\w]{0,248}\\*)?")
          .map("", entry -> Optional.of(entry.replace("kafka://", "")))
          .map("", entry -> Optional.of("kafka://" + entry + (entry.contains("/") ? "" : "/*")));

  private static final Format<Duration> RETENTION =
      new Format<>(
          "from 1d to 7d",
          Duration.ofDays(1),
          text ->
              Format.DURATION
                  .parser()
                  .apply(text)
                  .filter(
                      period -> period.toDays() >= 1 && period.compareTo(Duration.ofDays(7)) <= 0));

  public static SandboxData of(Document document) {
    return document.read(SandboxData::read);
  }

  /** A YAML or JSON file that has passed every check that needs no sandbox. */
  static Document load(Path file) {
    return InputFile.read(
        file,
        unused -> {
          Document document = InputFile.document(file);
          of(document);
          return document;
        });
  }

  SandboxData withKafka(List<String> more) {
    return new SandboxData(
        tables,
        topics,
        datasets,
        buckets,
        secrets,
        Stream.concat(kafka.stream(), more.stream()).toList());
  }

  private static SandboxData read(Fields fields) {
    Fields tables = fields.object("tables");
    return new SandboxData(
        tables.names().stream().map(name -> table(tables, name)).toList(),
        fields.list("topics", TOPIC),
        fields.list("datasets", DATASET),
        fields.list("buckets", BUCKET),
        fields.map("secrets", SECRET, Format.TEXT),
        fields.list("kafka", KAFKA));
  }

  private static Table table(Fields tables, String name) {
    Fields fields = tables.object(name);
    if (!TABLE.accepts(name)) {
      tables.problem(name, "a table's name must be " + TABLE.expected());
    }
    List<Family> families = fields.list("families", Family.FORMAT);
    if (families.stream().map(Family::name).distinct().count() < families.size()) {
      fields.problem("families", "names a family twice; keep one");
    }
    Fields rows = fields.object("rows");
    return new Table(
        name.strip(),
        families,
        fields.optional("retention", RETENTION),
        rows.names().stream().map(key -> SampleRow.read(rows, key)).toList());
  }
}
