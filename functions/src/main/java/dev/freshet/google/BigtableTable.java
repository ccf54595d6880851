package dev.freshet.google;

import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.CheckAndMutateRowRequest;
import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsRequest;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowSet;
import com.google.bigtable.v2.StreamPartition;
import com.google.common.collect.Lists;
import dev.freshet.cloud.CloudException;
import dev.freshet.spec.TableName;
import io.grpc.Context;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** Bigtable's data calls, to one table under one app profile. */
final class BigtableTable {
  /** A call takes 100,000 mutations, and must end within its deadline. */
  private static final int BATCH = 10_000;

  private final Clients clients;
  private final String path;
  private final String appProfile;

  BigtableTable(Clients clients, TableName name, String appProfile) {
    this.clients = clients;
    this.path = name.path();
    this.appProfile = appProfile;
  }

  List<Row> read(RowSet rows, RowFilter filter) {
    ReadRowsRequest request =
        ReadRowsRequest.newBuilder()
            .setTableName(path)
            .setAppProfileId(appProfile)
            .setRows(rows)
            .setFilter(filter)
            .build();
    return Calls.call(() -> Row.assemble(stub().readRows(request)));
  }

  /** Throws unless every row was written. Some may have been even then. */
  void write(List<MutateRowsRequest.Entry> rows) {
    for (List<MutateRowsRequest.Entry> batch : Lists.partition(rows, BATCH)) {
      MutateRowsRequest request =
          MutateRowsRequest.newBuilder()
              .setTableName(path)
              .setAppProfileId(appProfile)
              .addAllEntries(batch)
              .build();
      requireAll(batch.size(), Calls.call(() -> Lists.newArrayList(stub().mutateRows(request))));
    }
  }

  /** Returns whether the request's filter matched. */
  boolean checkAndMutate(CheckAndMutateRowRequest.Builder request) {
    request.setTableName(path).setAppProfileId(appProfile);
    return Calls.call(() -> stub().checkAndMutateRow(request.build())).getPredicateMatched();
  }

  StreamPartition anyPartition() {
    GenerateInitialChangeStreamPartitionsRequest request =
        GenerateInitialChangeStreamPartitionsRequest.newBuilder()
            .setTableName(path)
            .setAppProfileId(appProfile)
            .build();
    return first(() -> stub().generateInitialChangeStreamPartitions(request)).getPartition();
  }

  ReadChangeStreamResponse firstOfStream(ReadChangeStreamRequest.Builder request) {
    request.setTableName(path).setAppProfileId(appProfile);
    return first(() -> stub().readChangeStream(request.build()));
  }

  // The call succeeds even when every entry fails. Only the entries say so.
  private static void requireAll(int sent, List<MutateRowsResponse> replies) {
    int written = 0;
    for (MutateRowsResponse reply : replies) {
      for (MutateRowsResponse.Entry entry : reply.getEntriesList()) {
        if (entry.getStatus().getCode() != 0) {
          throw new CloudException(
              Calls.status(entry.getStatus()), entry.getStatus().getMessage(), null);
        }
        written++;
      }
    }
    if (written < sent) {
      throw new CloudException(
          CloudException.Status.UNAVAILABLE,
          "Bigtable confirmed only " + written + " of " + sent + " rows",
          null);
    }
  }

  /** Closing the context cancels the rest of the stream. */
  private static <T> T first(Supplier<Iterator<T>> open) {
    try (Context.CancellableContext context = Context.current().withCancellation()) {
      Context outer = context.attach();
      try {
        return Calls.call(
            () -> {
              Iterator<T> stream = open.get();
              if (!stream.hasNext()) {
                throw new CloudException(
                    CloudException.Status.UNAVAILABLE,
                    "Bigtable ended the stream without an answer",
                    null);
              }
              return stream.next();
            });
      } finally {
        context.detach(outer);
      }
    }
  }

  private BigtableGrpc.BigtableBlockingStub stub() {
    return clients
        .bigtable()
        .stub(
            BigtableGrpc::newBlockingStub,
            Connection.by("table_name", path),
            Connection.by("app_profile_id", appProfile));
  }
}
