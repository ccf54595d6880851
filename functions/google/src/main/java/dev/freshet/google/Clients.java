package dev.freshet.google;

import static java.util.Objects.requireNonNull;

import com.google.api.client.googleapis.services.AbstractGoogleClient;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.JsonFactory;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.gax.retrying.RetrySettings;
import com.google.api.gax.rpc.ServerStreamingCallSettings;
import com.google.api.gax.rpc.UnaryCallSettings;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.dataflow.Dataflow;
import com.google.api.services.storage.Storage;
import com.google.cloud.bigtable.admin.v2.BaseBigtableInstanceAdminClient;
import com.google.cloud.bigtable.admin.v2.BaseBigtableInstanceAdminSettings;
import com.google.cloud.bigtable.admin.v2.BaseBigtableTableAdminClient;
import com.google.cloud.bigtable.admin.v2.BaseBigtableTableAdminSettings;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClient;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminSettings;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.BigtableDataClientFactory;
import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import com.google.cloud.bigtable.data.v2.stub.EnhancedBigtableStubSettings;
import com.google.cloud.bigtable.data.v2.stub.metrics.NoopMetricsProvider;
import com.google.cloud.monitoring.v3.MetricServiceClient;
import com.google.cloud.monitoring.v3.MetricServiceSettings;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminSettings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.google.pubsub.v1.TopicName;
import dev.freshet.api.spec.Source;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/**
 * Google's clients, each made on first use and then shared, with deadlines that suit a function.
 */
public final class Clients implements AutoCloseable {

  private final Endpoints endpoints;
  private final Cache<List<Object>, Object> made = CacheBuilder.newBuilder().build();

  public Clients(Endpoints endpoints) {
    this.endpoints = endpoints;
  }

  /** Through the app profile that reads its change stream. */
  public BigtableDataClient data(Source source) {
    return data(source.project(), source.instance(), source.appProfile());
  }

  public BigtableDataClient data(String project, String instance, String appProfile) {
    return client(
        BigtableDataClient.class,
        List.of(project, instance, appProfile),
        () -> dataFactory(project, instance).createForInstance(project, instance, appProfile));
  }

  /** The clients of every instance and profile share its connection and its threads. */
  private BigtableDataClientFactory dataFactory(String anyProject, String anyInstance) {
    return client(
        BigtableDataClientFactory.class,
        () -> {
          BigtableDataSettings.Builder settings =
              BigtableDataSettings.newBuilder().setProjectId(anyProject).setInstanceId(anyInstance);
          // A function has no CPU between invocations, in which to export metrics or to pass
          // the 500 ms probes of refreshed channels. Those also need a grant on the whole instance.
          settings.setMetricsProvider(NoopMetricsProvider.INSTANCE).disableInternalMetrics();
          EnhancedBigtableStubSettings.Builder stub = settings.stubSettings();
          stub.setRefreshingChannel(false);
          Endpoints.connect(stub, endpoints.bigtable());
          bound(stub.readRowsSettings());
          bound(stub.readRowSettings());
          bound(stub.sampleRowKeysSettings());
          bound(stub.bulkReadRowsSettings());
          bound(stub.bulkMutateRowsSettings());
          bound(stub.generateInitialChangeStreamPartitionsSettings());
          bound(stub.readChangeStreamSettings());
          bound(stub.mutateRowSettings());
          return BigtableDataClientFactory.create(settings.build());
        });
  }

  public BigtableTableAdminClient tableAdmin(String project, String instance) {
    return client(
        BigtableTableAdminClient.class,
        List.of(project, instance),
        () -> {
          BigtableTableAdminSettings.Builder settings =
              BigtableTableAdminSettings.newBuilder().setProjectId(project).setInstanceId(instance);
          Endpoints.connect(settings.stubSettings(), endpoints.bigtable());
          bound(settings.stubSettings().getTableSettings());
          return BigtableTableAdminClient.create(settings.build());
        });
  }

  BaseBigtableTableAdminClient tables() {
    return client(
        BaseBigtableTableAdminClient.class,
        () -> {
          var settings = BaseBigtableTableAdminSettings.newBuilder();
          Endpoints.connect(settings.getStubSettingsBuilder(), endpoints.bigtable());
          bound(settings.getTableSettings());
          return BaseBigtableTableAdminClient.create(settings.build());
        });
  }

  BaseBigtableInstanceAdminClient instances() {
    return client(
        BaseBigtableInstanceAdminClient.class,
        () -> {
          var settings = BaseBigtableInstanceAdminSettings.newBuilder();
          Endpoints.connect(settings.getStubSettingsBuilder(), endpoints.bigtable());
          bound(settings.getAppProfileSettings());
          return BaseBigtableInstanceAdminClient.create(settings.build());
        });
  }

  Publisher publisher(TopicName topic) {
    return client(
        Publisher.class,
        List.of(topic.toString()),
        () -> {
          Publisher.Builder builder = Publisher.newBuilder(topic);
          endpoints.pubsub().ifPresent(builder::setEndpoint);
          return builder
              .setCredentialsProvider(Endpoints.credentialsProvider(endpoints.pubsub()))
              .setChannelProvider(
                  Endpoints.channel(
                      TopicAdminSettings.defaultTransportChannelProvider(), endpoints.pubsub()))
              .setRetrySettings(
                  bounded(RetrySettings.newBuilder().setRetryDelayMultiplier(4).build()))
              // A sender flushes at once. Until then, one pass's events gather in one call.
              .setBatchingSettings(
                  Publisher.Builder.getDefaultBatchingSettings().toBuilder()
                      .setRequestByteThreshold(1_000_000L)
                      .setDelayThresholdDuration(Duration.ofSeconds(1))
                      .build())
              .build();
        });
  }

  TopicAdminClient topics() {
    return client(
        TopicAdminClient.class,
        () -> {
          TopicAdminSettings.Builder settings = TopicAdminSettings.newBuilder();
          Endpoints.connect(settings.getStubSettingsBuilder(), endpoints.pubsub());
          bound(settings.getTopicSettings());
          return TopicAdminClient.create(settings.build());
        });
  }

  MetricServiceClient metrics() {
    return client(
        MetricServiceClient.class,
        () -> {
          MetricServiceSettings.Builder settings = MetricServiceSettings.newBuilder();
          Endpoints.connect(settings.getStubSettingsBuilder(), endpoints.monitoring());
          bound(settings.listTimeSeriesSettings());
          // A point that is written twice is refused.
          settings.createTimeSeriesSettings().setSimpleTimeoutNoRetriesDuration(Endpoints.DEADLINE);
          return MetricServiceClient.create(settings.build());
        });
  }

  Dataflow dataflow() {
    return rest(Dataflow.class, Dataflow.Builder::new, endpoints.dataflow());
  }

  Storage storage() {
    return rest(Storage.class, Storage.Builder::new, endpoints.storage());
  }

  public Bigquery bigQuery() {
    return rest(Bigquery.class, Bigquery.Builder::new, endpoints.bigQuery());
  }

  @Override
  public void close() {
    for (Object client : made.asMap().values()) {
      if (client instanceof Publisher publisher) {
        publisher.shutdown();
      } else if (client instanceof AutoCloseable closeable) {
        try {
          closeable.close();
        } catch (Exception e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }

  private interface RestBuilder {
    AbstractGoogleClient.Builder create(
        HttpTransport transport, JsonFactory json, HttpRequestInitializer requests);
  }

  private <T> T rest(Class<T> type, RestBuilder constructor, Optional<String> override) {
    return client(
        type,
        () -> {
          var builder =
              constructor.create(
                  new NetHttpTransport(),
                  GsonFactory.getDefaultInstance(),
                  Endpoints.http(override));
          builder.setRootUrl(override.orElse(builder.getRootUrl()));
          return type.cast(builder.setApplicationName("freshet").build());
        });
  }

  private <T> T client(Class<T> type, Calls.Call<T> make) {
    return client(type, List.of(), make);
  }

  /** Making one client holds up the use of no other, and a failure to make it is not remembered. */
  private <T> T client(Class<T> type, List<String> scope, Calls.Call<T> make) {
    try {
      return type.cast(made.get(List.of(type, scope), () -> Calls.call(make)));
    } catch (ExecutionException | UncheckedExecutionException e) {
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  private static void bound(ServerStreamingCallSettings.Builder<?, ?> call) {
    call.setRetrySettings(bounded(call.getRetrySettings()));
  }

  private static void bound(UnaryCallSettings.Builder<?, ?> call) {
    call.setRetrySettings(bounded(call.getRetrySettings()));
  }

  // The defaults retry for minutes or hours. The next tick is a better retry than any of those.
  private static RetrySettings bounded(RetrySettings defaults) {
    return defaults.toBuilder()
        .setMaxAttempts(3)
        .setInitialRetryDelayDuration(Duration.ofMillis(100))
        .setMaxRetryDelayDuration(Duration.ofSeconds(1))
        .setInitialRpcTimeoutDuration(Endpoints.DEADLINE)
        .setMaxRpcTimeoutDuration(Endpoints.DEADLINE)
        .setTotalTimeoutDuration(Endpoints.DEADLINE)
        .build();
  }
}
