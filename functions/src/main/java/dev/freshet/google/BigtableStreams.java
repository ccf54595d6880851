package dev.freshet.google;

import com.google.bigtable.admin.v2.BigtableInstanceAdminGrpc;
import com.google.bigtable.admin.v2.BigtableTableAdminGrpc;
import com.google.bigtable.admin.v2.GetAppProfileRequest;
import com.google.bigtable.admin.v2.GetTableRequest;
import com.google.bigtable.admin.v2.Table.View;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.RowSet;
import com.google.bigtable.v2.StreamPartition;
import com.google.common.primitives.Longs;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.freshet.cloud.ChangeStreams;
import dev.freshet.cloud.Checkpoint;
import dev.freshet.cloud.CloudException;
import dev.freshet.spec.Source;
import dev.freshet.spec.TableName;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Source tables, and the rows that Beam's connector keeps about them. */
final class BigtableStreams implements ChangeStreams {
  private static final String WATERMARK = "watermark";
  private static final String TOKEN = "continuation_token";
  private static final String VERSION = "version";

  /** A quiet table says nothing until its first heartbeat. */
  private static final Duration QUICK_HEARTBEAT = Duration.ofMillis(10);

  private static final Duration CONNECTORS_HEARTBEAT = Duration.ofSeconds(1);

  private final Clients clients;

  BigtableStreams(Clients clients) {
    this.clients = clients;
  }

  @Override
  public Optional<Table> table(TableName name) {
    GetTableRequest request =
        GetTableRequest.newBuilder().setName(name.path()).setView(View.SCHEMA_VIEW).build();
    return Calls.ifFound(
            () ->
                clients
                    .bigtableAdmin()
                    .stub(
                        BigtableTableAdminGrpc::newBlockingStub, Connection.by("name", name.path()))
                    .getTable(request))
        .map(
            table ->
                new Table(
                    table.hasChangeStreamConfig()
                        ? Optional.of(
                            Duration.ofSeconds(
                                table.getChangeStreamConfig().getRetentionPeriod().getSeconds()))
                        : Optional.empty(),
                    Set.copyOf(table.getColumnFamiliesMap().keySet())));
  }

  @Override
  public Optional<AppProfile> appProfile(TableName table, String id) {
    String path =
        "projects/" + table.project() + "/instances/" + table.instance() + "/appProfiles/" + id;
    return Calls.ifFound(
            () ->
                clients
                    .bigtableAdmin()
                    .stub(BigtableInstanceAdminGrpc::newBlockingStub, Connection.by("name", path))
                    .getAppProfile(GetAppProfileRequest.newBuilder().setName(path).build()))
        .map(
            profile ->
                new AppProfile(
                    profile.hasSingleClusterRouting(),
                    profile.getSingleClusterRouting().getAllowTransactionalWrites()));
  }

  /**
   * Bigtable documents no shortest heartbeat. So a failure counts only when it comes again with the
   * heartbeat that the connector asks for.
   */
  @Override
  public void open(Source source, Instant start) {
    BigtableTable table = new BigtableTable(clients, source.tableName(), source.appProfile());
    StreamPartition partition = table.anyPartition();
    try {
      open(table, partition, start, QUICK_HEARTBEAT);
    } catch (CloudException e) {
      open(table, partition, start, CONNECTORS_HEARTBEAT);
    }
  }

  @Override
  public Optional<Checkpoint> checkpoint(Source source, String streamName) {
    return latest(source, Rows.key(streamName + "#DetectNewPartition")).stream()
        .findFirst()
        .flatMap(
            row ->
                row.first(WATERMARK)
                    .map(
                        cell ->
                            new Checkpoint(
                                time(cell),
                                written(cell),
                                row.first(VERSION).map(BigtableStreams::written))));
  }

  @Override
  public List<Partition> partitions(Source source, String streamName) {
    return latest(source, Rows.under(streamName + "#StreamPartition")).stream()
        .map(
            row ->
                new Partition(
                    HexFormat.of().formatHex(row.key().toByteArray()),
                    row.first(TOKEN).map(cell -> cell.value().toStringUtf8()).orElse(""),
                    row.first(WATERMARK).map(BigtableStreams::time).orElse(Instant.EPOCH)))
        .toList();
  }

  // Row by row, since dropping a range needs an admin permission.
  @Override
  public void forget(Source source, String streamName) {
    BigtableTable metadata = metadata(source);
    metadata.write(
        metadata.read(Rows.under(streamName), Rows.keysOnly()).stream()
            .map(row -> Rows.delete(row.key()))
            .toList());
  }

  private static void open(
      BigtableTable table, StreamPartition partition, Instant start, Duration heartbeat) {
    ReadChangeStreamResponse first =
        table.firstOfStream(
            ReadChangeStreamRequest.newBuilder()
                .setPartition(closedOpen(partition))
                .setStartTime(
                    Timestamps.fromMicros(ChronoUnit.MICROS.between(Instant.EPOCH, start)))
                .setHeartbeatDuration(Durations.fromMillis(heartbeat.toMillis())));
    if (first.hasCloseStream()) {
      CloudException.Status status = Calls.status(first.getCloseStream().getStatus());
      throw new CloudException(
          status == CloudException.Status.OUT_OF_RANGE && hasMoved(first)
              ? CloudException.Status.UNAVAILABLE
              : status,
          "The stream was closed: " + first.getCloseStream().getStatus().getMessage(),
          null);
    }
  }

  /** The partition has just split or merged. */
  private static boolean hasMoved(ReadChangeStreamResponse closed) {
    return closed.getCloseStream().getContinuationTokensCount() > 0;
  }

  /** Bigtable wants both ends present, even when they are unbounded. */
  private static StreamPartition.Builder closedOpen(StreamPartition partition) {
    return StreamPartition.newBuilder()
        .setRowRange(
            partition.getRowRange().toBuilder()
                .setStartKeyClosed(partition.getRowRange().getStartKeyClosed())
                .setEndKeyOpen(partition.getRowRange().getEndKeyOpen()));
  }

  private static Instant written(Row.Cell cell) {
    return Instant.EPOCH.plus(cell.micros(), ChronoUnit.MICROS);
  }

  private static Instant time(Row.Cell cell) {
    if (cell.value().size() != Long.BYTES) {
      throw new CloudException(
          CloudException.Status.UNAVAILABLE,
          "A watermark in the metadata table is not a time",
          null);
    }
    return Instant.ofEpochMilli(Longs.fromByteArray(cell.value().toByteArray()));
  }

  private List<Row> latest(Source source, RowSet rows) {
    return metadata(source).read(rows, Rows.latestIn(WATERMARK, TOKEN, VERSION));
  }

  private BigtableTable metadata(Source source) {
    return new BigtableTable(clients, source.metadataTableName(), source.metadata().appProfile());
  }
}
