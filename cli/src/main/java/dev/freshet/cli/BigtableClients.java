package dev.freshet.cli;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.api.gax.rpc.StubSettings;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClient;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminSettings;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import com.google.cloud.bigtable.data.v2.stub.EnhancedBigtableStubSettings;
import com.google.cloud.bigtable.data.v2.stub.metrics.NoopMetricsProvider;
import dev.freshet.google.Endpoints;
import dev.freshet.google.GoogleCloud;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Google's full Bigtable clients, for the commands that follow a change stream, write rows or make
 * tables. The caller closes each.
 */
public record BigtableClients(GoogleCloud google, String project, String instance) {
  public BigtableDataClient data(String appProfile) throws IOException {
    BigtableDataSettings.Builder settings =
        BigtableDataSettings.newBuilder()
            .setProjectId(project)
            .setInstanceId(instance)
            .setAppProfileId(appProfile)
            .setMetricsProvider(NoopMetricsProvider.INSTANCE)
            .disableInternalMetrics();
    EnhancedBigtableStubSettings.Builder stub = settings.stubSettings().setRefreshingChannel(false);
    connect(stub);
    // By default a failure is retried in silence, for minutes or hours.
    Stream.of(
            stub.generateInitialChangeStreamPartitionsSettings().retrySettings(),
            stub.readChangeStreamSettings().retrySettings(),
            stub.mutateRowSettings().retrySettings(),
            stub.bulkMutateRowsSettings().retrySettings())
        .forEach(retries -> retries.setMaxAttempts(3));
    return BigtableDataClient.create(settings.build());
  }

  public BigtableTableAdminClient tableAdmin() {
    try {
      BigtableTableAdminSettings.Builder settings =
          BigtableTableAdminSettings.newBuilder().setProjectId(project).setInstanceId(instance);
      connect(settings.stubSettings());
      return BigtableTableAdminClient.create(settings.build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Google's own address and the caller's identity, unless there is an emulator. */
  private void connect(StubSettings.Builder<?, ?> settings) {
    Optional<String> emulator = google.clients().endpoints().bigtable();
    emulator.ifPresent(settings::setEndpoint);
    settings
        .setCredentialsProvider(
            FixedCredentialsProvider.create(Endpoints.credentials(emulator).orElse(null)))
        .setTransportChannelProvider(
            InstantiatingGrpcChannelProvider.newBuilder()
                .setMaxInboundMessageSize(256 * 1024 * 1024)
                .setChannelConfigurator(
                    channel -> emulator.isPresent() ? channel.usePlaintext() : channel)
                .build());
  }
}
