package dev.freshet.cli.selftest;

import com.google.cloud.Identity;
import com.google.cloud.Policy;
import com.google.cloud.Role;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClient;
import com.google.cloud.bigtable.admin.v2.models.CreateTableRequest;
import com.google.cloud.bigtable.admin.v2.models.UpdateTableRequest;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.RowMutation;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import dev.freshet.api.spec.Destination;
import dev.freshet.api.spec.Source;
import dev.freshet.google.Clients;
import dev.freshet.google.Folder;
import dev.freshet.operator.selftest.ScratchResources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Makes and removes the self-test's tables and files. The operator itself never does either. */
record AdminTables(Clients clients) implements ScratchResources.Tables {
  @Override
  public void create(Source source, Duration retention) {
    admin(source)
        .createTable(
            CreateTableRequest.of(source.table())
                .addFamily("cf")
                .addChangeStreamRetention(org.threeten.bp.Duration.ofDays(retention.toDays())));
  }

  @Override
  public void grantRead(Source source, String serviceAccount) {
    admin(source)
        .setIamPolicy(
            source.table(),
            Policy.newBuilder()
                .addIdentity(Role.of("bigtable.reader"), Identity.serviceAccount(serviceAccount))
                .build());
  }

  @Override
  public void write(Source source, String key, Map<String, byte[]> cells) {
    RowMutation row = RowMutation.create(TableId.of(source.table()), key);
    cells.forEach(
        (qualifier, value) ->
            row.setCell("cf", ByteString.copyFromUtf8(qualifier), ByteString.copyFrom(value)));
    data(source).mutateRow(row);
  }

  @Override
  public void deleteRow(Source source, String key) {
    data(source).mutateRow(RowMutation.create(TableId.of(source.table()), key).deleteRow());
  }

  @Override
  public void delete(Source source) {
    admin(source).updateTable(UpdateTableRequest.of(source.table()).disableChangeStreamRetention());
    admin(source).deleteTable(source.table());
  }

  @Override
  public void deleteCopy(Destination dataset, String table) {
    List<String> path = Splitter.on('/').splitToList(dataset.name());
    try {
      clients.bigQuery().tables().delete(path.get(1), path.get(3), table).execute();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void deleteFiles(String path) {
    Folder folder = new Folder(clients, path);
    folder.delete(folder.list().stream().map(Folder.File::path).toList());
  }

  /** On the cluster that the jobs read. */
  private BigtableDataClient data(Source source) {
    return clients.data(source);
  }

  private BigtableTableAdminClient admin(Source source) {
    return clients.tableAdmin(source.project(), source.instance());
  }
}
