package dev.freshet.google;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.dataflow.Dataflow;
import com.google.api.services.storage.Storage;
import com.google.monitoring.v3.MetricServiceGrpc;
import com.google.pubsub.v1.PublisherGrpc;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Google's clients, each made on first use and then shared, with deadlines that suit a function.
 */
public final class Clients implements AutoCloseable {
  static final String APPLICATION = "freshet";

  private final Endpoints endpoints;
  private final Map<String, Lazy> made = new ConcurrentHashMap<>();

  public Clients(Endpoints endpoints) {
    this.endpoints = endpoints;
  }

  public Endpoints endpoints() {
    return endpoints;
  }

  Connection bigtable() {
    return connection("bigtable.googleapis.com", endpoints.bigtable());
  }

  Connection bigtableAdmin() {
    return connection("bigtableadmin.googleapis.com", endpoints.bigtable());
  }

  PublisherGrpc.PublisherBlockingStub publisher(String topic) {
    return pubSub().stub(PublisherGrpc::newBlockingStub, Connection.by("topic", topic));
  }

  private Connection pubSub() {
    return connection("pubsub.googleapis.com", endpoints.pubsub());
  }

  MetricServiceGrpc.MetricServiceBlockingStub metrics(String projectPath) {
    return monitoring()
        .stub(MetricServiceGrpc::newBlockingStub, Connection.by("name", projectPath));
  }

  Connection monitoring() {
    return connection("monitoring.googleapis.com", endpoints.monitoring());
  }

  Dataflow dataflow() {
    return client(
        Dataflow.class,
        "dataflow",
        () ->
            new Dataflow.Builder(
                    new NetHttpTransport(),
                    GsonFactory.getDefaultInstance(),
                    Endpoints.http(endpoints.dataflow()))
                .setRootUrl(endpoints.dataflow().orElse(Dataflow.DEFAULT_ROOT_URL))
                .setApplicationName(APPLICATION)
                .build());
  }

  Storage storage() {
    return client(
        Storage.class,
        "storage",
        () ->
            new Storage.Builder(
                    new NetHttpTransport(),
                    GsonFactory.getDefaultInstance(),
                    Endpoints.http(endpoints.storage()))
                .setRootUrl(endpoints.storage().orElse(Storage.DEFAULT_ROOT_URL))
                .setApplicationName(APPLICATION)
                .build());
  }

  Bigquery bigQuery() {
    return client(
        Bigquery.class,
        "bigquery",
        () ->
            new Bigquery.Builder(
                    new NetHttpTransport(),
                    GsonFactory.getDefaultInstance(),
                    Endpoints.http(endpoints.bigQuery()))
                .setRootUrl(endpoints.bigQuery().orElse(Bigquery.DEFAULT_ROOT_URL))
                .setApplicationName(APPLICATION)
                .build());
  }

  @Override
  public void close() {
    for (Lazy lazy : made.values()) {
      if (lazy.client instanceof Connection connection) {
        connection.close();
      }
    }
  }

  private Connection connection(String host, Optional<String> emulator) {
    String address = emulator.orElse(host + ":443");
    return client(
        Connection.class, address, () -> new Connection(address, Endpoints.credentials(emulator)));
  }

  private <T> T client(Class<T> type, String key, Calls.Call<T> make) {
    return type.cast(made.computeIfAbsent(key, unused -> new Lazy()).get(make));
  }

  /** Has a lock of its own, so that making one client holds up the use of no other. */
  private static final class Lazy {
    private volatile @Nullable Object client;

    synchronized Object get(Calls.Call<?> make) {
      if (client == null) {
        client = Calls.call(make);
      }
      return client;
    }
  }
}
