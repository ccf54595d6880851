package dev.freshet.demo;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.GcRule;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.admin.v2.Type;
import com.google.protobuf.util.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.cli.sandbox.Family;
import dev.freshet.cli.sandbox.SampleRow;
import dev.freshet.cli.sandbox.SandboxData;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.project.DemoProject;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tables that a user may change: all but Freshet's state and the connector's metadata. */
record UserTables(Bigtable bigtable) {
  private static final Duration USUAL_RETENTION = Duration.ofDays(1);

  static String label(TableName table) {
    return table.instance() + "/" + table.table();
  }

  /** Whether a job with these parameters reads the table. */
  static boolean isReadBy(TableName table, Map<String, String> parameters) {
    return table.instance().equals(parameters.get("bigtableReadInstanceId"))
        && table.table().equals(parameters.get("bigtableReadTableId"));
  }

  List<TableName> all() {
    return bigtable.tableNames().stream()
        .filter(table -> !isFreshets(table))
        .sorted(Comparator.comparing(UserTables::label))
        .toList();
  }

  TableName find(String label) {
    List<String> labels = all().stream().map(UserTables::label).toList();
    if (!labels.contains(label)) {
      throw invalid(
          "The sandbox has no table %s; %s".formatted(label, Text.suggest(label, labels)));
    }
    return nameOf(label);
  }

  /** Throws what {@link #add} would, and changes nothing. */
  void check(SandboxData.Table given) {
    TableName name = nameOf(given.name());
    if (isFreshets(name)) {
      throw invalid(
          "Freshet keeps its own records in %s. Choose another name.".formatted(given.name()));
    }
    Map<String, ColumnFamily> families = new TreeMap<>(familiesOf(name));
    for (Family family : given.families()) {
      ColumnFamily old = families.putIfAbsent(family.name(), schemaOf(family));
      if (old != null && !old.equals(schemaOf(family))) {
        throw invalid(
            "%s already has the family %s, with other rules."
                .formatted(given.name(), family.name()));
      }
    }
    if (families.isEmpty()) {
      throw invalid("The new table %s needs at least one family.".formatted(given.name()));
    }
    for (SampleRow row : given.rows()) {
      row.cells().forEach(cell -> RowWriter.familyOf(name, families, row, cell));
    }
  }

  void add(SandboxData.Table given) {
    TableName name = nameOf(given.name());
    if (!bigtable.tableNames().contains(name)) {
      DemoTables.createInstance(bigtable, name.instance());
      Table.Builder schema = Table.newBuilder();
      // This makes garbage collection show in the stream.
      schema.getChangeStreamConfigBuilder();
      bigtable.createTable(name, schema.build());
      bigtable.stream(name).enable(USUAL_RETENTION);
    }
    given.retention().ifPresent(bigtable.stream(name)::enable);
    given.families().stream()
        .filter(family -> !familiesOf(name).containsKey(family.name()))
        .forEach(family -> bigtable.addFamily(name, family.name(), schemaOf(family)));
    given.rows().forEach(new RowWriter(bigtable, name)::write);
  }

  private Map<String, ColumnFamily> familiesOf(TableName name) {
    return bigtable.tableNames().contains(name)
        ? bigtable.getTable(name).schema().getColumnFamiliesMap()
        : Map.of();
  }

  private static TableName nameOf(String label) {
    String[] parts = label.split("/", 2);
    return new TableName(DemoProject.PROJECT, parts[0], parts[1]);
  }

  private static boolean isFreshets(TableName table) {
    return table.equals(DemoTables.STATE) || table.table().equals(DemoProject.METADATA_TABLE);
  }

  private static ColumnFamily schemaOf(Family family) {
    ColumnFamily.Builder schema = ColumnFamily.newBuilder();
    family
        .aggregate()
        .ifPresent(kind -> schema.getValueTypeBuilder().setAggregateType(typeOf(kind)));
    List<GcRule> rules =
        Stream.concat(
                family.maxVersions().stream()
                    .map(most -> GcRule.newBuilder().setMaxNumVersions(most)),
                family.maxAge().stream()
                    .map(
                        age ->
                            GcRule.newBuilder().setMaxAge(Durations.fromSeconds(age.toSeconds()))))
            .map(GcRule.Builder::build)
            .toList();
    if (rules.size() == 1) {
      schema.setGcRule(rules.get(0));
    } else if (rules.size() > 1) {
      schema.getGcRuleBuilder().getUnionBuilder().addAllRules(rules);
    }
    return schema.build();
  }

  private static Type.Aggregate.Builder typeOf(Family.Aggregate kind) {
    Type.Aggregate.Builder type = Type.Aggregate.newBuilder();
    type.getInputTypeBuilder()
        .getInt64TypeBuilder()
        .getEncodingBuilder()
        .getBigEndianBytesBuilder();
    return switch (kind) {
      case SUM -> type.setSum(Type.Aggregate.Sum.getDefaultInstance());
      case MIN -> type.setMin(Type.Aggregate.Min.getDefaultInstance());
      case MAX -> type.setMax(Type.Aggregate.Max.getDefaultInstance());
    };
  }
}
