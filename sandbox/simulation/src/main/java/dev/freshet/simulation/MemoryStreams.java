package dev.freshet.simulation;

import com.google.protobuf.ByteString;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.TableName;
import dev.freshet.google.BigtableModel;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Partition;
import dev.freshet.operator.ports.ChangeStreams;
import dev.freshet.sandbox.bigtable.AppProfile;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.ChangeStream;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.bigtable.Rows;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The operator's view of the sandbox's Bigtable, without gRPC. PortsContractTest holds it to the
 * adapter.
 */
record MemoryStreams(Bigtable bigtable, Wire wire) implements ChangeStreams {

  @Override
  public Optional<Table> table(TableName name) {
    return wire.ifFound("getTable", () -> bigtable.getTable(of(name)))
        .map(table -> BigtableModel.table(table.toProto()));
  }

  @Override
  public Optional<AppProfile> appProfile(TableName table, String id) {
    return wire.ifFound("getAppProfile", () -> bigtable.getAppProfile(of(table).parent(), id))
        .map(
            profile ->
                new AppProfile(
                    Optional.of(dev.freshet.sandbox.bigtable.AppProfile.CLUSTER)
                        .filter(unused -> profile.singleCluster()),
                    profile.transactional(),
                    false));
  }

  @Override
  public Set<String> sampleColumns(Source source) {
    return wire
        .call(
            "sampleColumns",
            () -> bigtable.rows(of(source.tableName()), source.appProfile()).scan(ByteString.EMPTY))
        .stream()
        .flatMap(row -> row.cells().stream())
        .map(cell -> cell.family() + ":" + cell.qualifier().toStringUtf8())
        .collect(Collectors.toSet());
  }

  @Override
  public void open(Source source, Instant start) {
    wire.call(
        "readChangeStream",
        () -> {
          ChangeStream stream = bigtable.stream(of(source.tableName()));
          return stream
              .openAt(
                  source.appProfile(),
                  stream.generateInitialPartitions(source.appProfile()).get(0),
                  start)
              .next();
        });
  }

  @Override
  public Optional<Checkpoint> checkpoint(Source source, String streamName) {
    return wire.call(
            "readCheckpoint",
            () ->
                metadata(source).read(ByteString.copyFromUtf8(streamName + "#DetectNewPartition")))
        .flatMap(
            row ->
                row.cell("watermark", "latest")
                    .map(
                        cell ->
                            new Checkpoint(
                                time(cell),
                                cell.timestamp(),
                                row.cell("version", "latest").map(Row.Cell::timestamp))));
  }

  @Override
  public List<Partition> partitions(Source source, String streamName) {
    return wire
        .call(
            "readPartitions",
            () -> metadata(source).scan(ByteString.copyFromUtf8(streamName + "#StreamPartition#")))
        .stream()
        .filter(
            row ->
                row.cell("lock", "latest").isPresent()
                    && row.cell("watermark", "latest").isPresent())
        .map(
            row ->
                new Partition(
                    HexFormat.of().formatHex(row.key().toByteArray()),
                    row.cell("continuation_token", "latest")
                        .map(cell -> cell.value().toStringUtf8())
                        .orElse(""),
                    time(row.cell("watermark", "latest").orElseThrow())))
        .toList();
  }

  @Override
  public void forget(Source source, String streamName) {
    wire.run(
        "deleteRows",
        () -> {
          Rows rows = metadata(source);
          rows.scan(ByteString.copyFromUtf8(streamName + "#"))
              .forEach(row -> rows.mutate(row.key(), List.of(Mutations.deleteRow())));
        });
  }

  private Rows metadata(Source source) {
    return bigtable.rows(of(source.metadataTableName()), source.metadata().appProfile());
  }

  private static Instant time(Row.Cell cell) {
    return Checkpoint.watermark(cell.value().toByteArray());
  }

  private static dev.freshet.sandbox.bigtable.TableName of(TableName name) {
    return new dev.freshet.sandbox.bigtable.TableName(
        name.project(), name.instance(), name.table());
  }
}
