package dev.freshet.google;

import static com.google.cloud.bigtable.data.v2.models.Filters.FILTERS;

import com.google.api.gax.rpc.ServerStream;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.BulkMutation;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecord;
import com.google.cloud.bigtable.data.v2.models.CloseStream;
import com.google.cloud.bigtable.data.v2.models.Filters;
import com.google.cloud.bigtable.data.v2.models.Mutation;
import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Range;
import com.google.cloud.bigtable.data.v2.models.ReadChangeStreamQuery;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.RowCell;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.TableName;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.cloud.Partition;
import dev.freshet.operator.ports.ChangeStreams;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Source tables, and the rows that Beam's connector keeps about them. */
record BigtableStreams(Clients clients) implements ChangeStreams {
  private static final String WATERMARK = "watermark";
  private static final String TOKEN = "continuation_token";
  private static final String LOCK = "lock";
  private static final String VERSION = "version";
  private static final int DELETE_BATCH = 10_000;

  /** Garbage collection is lazy, so older cells may still be there. */
  private static final Filters.Filter LATEST =
      FILTERS
          .chain()
          .filter(FILTERS.family().regex(String.join("|", WATERMARK, TOKEN, LOCK, VERSION)))
          .filter(FILTERS.limit().cellsPerColumn(1));

  @Override
  public Optional<Table> table(TableName name) {

    return Calls.ifFound(() -> clients.tables().getTable(name.path())).map(BigtableModel::table);
  }

  @Override
  public Optional<AppProfile> appProfile(TableName table, String id) {
    String path =
        "projects/%s/instances/%s/appProfiles/%s".formatted(table.project(), table.instance(), id);
    return Calls.ifFound(() -> clients.instances().getAppProfile(path))
        .map(
            profile ->
                new AppProfile(
                    Optional.of(profile.getSingleClusterRouting().getClusterId())
                        .filter(unused -> profile.hasSingleClusterRouting()),
                    profile.getSingleClusterRouting().getAllowTransactionalWrites(),
                    profile.hasDataBoostIsolationReadOnly()));
  }

  @Override
  public Set<String> sampleColumns(Source source) {
    Filters.Filter namesOnly =
        FILTERS.chain().filter(FILTERS.limit().cellsPerColumn(1)).filter(FILTERS.value().strip());
    return RowSample.of(clients, source, namesOnly).stream()
        .flatMap(row -> row.getCells().stream())
        .map(cell -> cell.getFamily() + ":" + cell.getQualifier().toStringUtf8())
        .collect(Collectors.toSet());
  }

  @Override
  public void open(Source source, Instant start) {
    BigtableDataClient client = clients.data(source);
    Range.ByteStringRange partition =
        first(() -> client.generateInitialChangeStreamPartitions(source.table()));
    ReadChangeStreamQuery query =
        ReadChangeStreamQuery.create(source.table())
            .streamPartition(partition)
            .startTime(start)
            .heartbeatDuration(Duration.ofSeconds(1));
    ChangeStreamRecord record;
    try {
      record = first(() -> client.readChangeStream(query));
    } catch (IllegalStateException e) {
      // The client's answer to a stream that is closed with an error and no tokens.
      throw new CloudException(
          CloudException.Status.FAILED_PRECONDITION, String.valueOf(e.getMessage()), e);
    }
    if (record instanceof CloseStream close) {
      // OUT_OF_RANGE here means that the partition has just split or merged.
      CloudException.Status status =
          CloudException.Status.named(close.getStatus().getCode().name());
      throw new CloudException(
          status == CloudException.Status.OUT_OF_RANGE ? CloudException.Status.UNAVAILABLE : status,
          "The stream was closed: " + close.getStatus().getMessage(),
          null);
    }
  }

  @Override
  public Optional<Checkpoint> checkpoint(Source source, String streamName) {
    return rows(source, query(source).rowKey(streamName + "#DetectNewPartition").filter(LATEST))
        .stream()
        .findFirst()
        .flatMap(
            row ->
                cell(row, WATERMARK)
                    .map(
                        cell ->
                            new Checkpoint(
                                time(cell),
                                written(cell),
                                cell(row, VERSION).map(BigtableStreams::written))));
  }

  @Override
  public List<Partition> partitions(Source source, String streamName) {
    return rows(source, query(source).prefix(streamName + "#StreamPartition#").filter(LATEST))
        .stream()
        .filter(row -> cell(row, LOCK).isPresent() && cell(row, WATERMARK).isPresent())
        .map(
            row ->
                new Partition(
                    HexFormat.of().formatHex(row.getKey().toByteArray()),
                    cell(row, TOKEN).map(cell -> cell.getValue().toStringUtf8()).orElse(""),
                    time(cell(row, WATERMARK).orElseThrow())))
        .toList();
  }

  // Row by row, since dropping a range needs an admin permission.
  @Override
  public void forget(Source source, String streamName) {
    Filters.Filter keysOnly =
        FILTERS.chain().filter(FILTERS.limit().cellsPerRow(1)).filter(FILTERS.value().strip());
    for (List<Row> batch :
        Lists.partition(
            rows(source, query(source).prefix(streamName + "#").filter(keysOnly)), DELETE_BATCH)) {
      BulkMutation deletes = BulkMutation.create(TableId.of(source.metadata().table()));
      batch.forEach(row -> deletes.add(row.getKey(), Mutation.create().deleteRow()));
      Calls.run(() -> metadata(source).bulkMutateRows(deletes));
    }
  }

  private static <T> T first(Calls.Call<ServerStream<T>> open) {
    return Calls.call(
        () -> {
          ServerStream<T> stream = open.run();
          for (T item : stream) {
            stream.cancel();
            return item;
          }
          throw CloudException.unavailable("Bigtable ended the stream without an answer");
        });
  }

  private static Optional<RowCell> cell(Row row, String family) {
    return row.getCells(family).stream().findFirst();
  }

  private static Instant written(RowCell cell) {
    return Instant.EPOCH.plus(cell.getTimestamp(), ChronoUnit.MICROS);
  }

  private static Instant time(RowCell cell) {
    return Checkpoint.watermark(cell.getValue().toByteArray());
  }

  private static Query query(Source source) {
    return Query.create(TableId.of(source.metadata().table()));
  }

  private List<Row> rows(Source source, Query query) {
    return Calls.call(() -> ImmutableList.copyOf(metadata(source).readRows(query)));
  }

  private BigtableDataClient metadata(Source source) {
    return clients.data(
        source.project(), source.metadata().instance(), source.metadata().appProfile());
  }
}
