package dev.freshet.pipeline.rows;

import com.google.cloud.bigtable.admin.v2.BaseBigtableTableAdminClient;
import com.google.cloud.bigtable.admin.v2.BaseBigtableTableAdminSettings;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.cloud.bigtable.data.v2.stub.metrics.NoopMetricsProvider;
import com.google.common.net.HostAndPort;
import dev.freshet.columns.KeySchema;
import dev.freshet.pipeline.emulator.Emulator;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The table, and the app profile through which it is read. An emulator is sent no credentials. */
public record SourceTable(
    String project, String instance, String name, String appProfile, String emulatorHost)
    implements Serializable {
  /** A worker runs hundreds of copies of a step, which would each open a pool of connections. */
  private static final Map<SourceTable, BigtableDataClient> CLIENTS = new ConcurrentHashMap<>();

  /** Follows {@code BIGTABLE_EMULATOR_HOST}. */
  public static SourceTable of(String project, String instance, String name, String appProfile) {
    return new SourceTable(
        project, instance, name, appProfile, Emulator.hostIn("BIGTABLE_EMULATOR_HOST"));
  }

  public TableId id() {
    return TableId.of(name);
  }

  /** Shared, and never to be closed. */
  public BigtableDataClient client() {
    return CLIENTS.computeIfAbsent(this, SourceTable::connect);
  }

  public KeySchema keySchema() throws IOException {
    BaseBigtableTableAdminSettings.Builder settings = BaseBigtableTableAdminSettings.newBuilder();
    Emulator.redirect(settings, emulatorHost);
    try (BaseBigtableTableAdminClient admin =
        BaseBigtableTableAdminClient.create(settings.build())) {
      return new KeySchema(
          admin
              .getTable("projects/%s/instances/%s/tables/%s".formatted(project, instance, name))
              .getRowKeySchema());
    }
  }

  private BigtableDataClient connect() {
    BigtableDataSettings.Builder settings = BigtableDataSettings.newBuilder();
    if (!emulatorHost.isEmpty()) {
      HostAndPort emulator = HostAndPort.fromString(emulatorHost);
      settings = BigtableDataSettings.newBuilderForEmulator(emulator.getHost(), emulator.getPort());
    }
    try {
      return BigtableDataClient.create(
          settings
              .setProjectId(project)
              .setInstanceId(instance)
              .setAppProfileId(appProfile)
              .setMetricsProvider(NoopMetricsProvider.INSTANCE)
              .disableInternalMetrics()
              .build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
