package dev.freshet.google;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.Credentials;
import io.grpc.CallCredentials;
import io.grpc.Channel;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.auth.MoreCallCredentials;
import io.grpc.stub.AbstractStub;
import io.grpc.stub.MetadataUtils;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * One connection to a gRPC service, which carries 100 calls at once. Calls go through Google's
 * generated stubs: its full clients load the classes of every call that they offer, which doubles a
 * cold start.
 */
final class Connection implements AutoCloseable {
  private static final Metadata.Key<String> ROUTING =
      Metadata.Key.of("x-goog-request-params", Metadata.ASCII_STRING_MARSHALLER);

  /** A compare-and-set that had landed would fail its own test, and so would a point of a gauge. */
  private static final List<Map<String, String>> NEVER_REPEATED =
      List.of(
          Map.of("service", "google.bigtable.v2.Bigtable", "method", "CheckAndMutateRow"),
          Map.of("service", "google.monitoring.v3.MetricService", "method", "CreateTimeSeries"));

  /** Brief, since the redelivery or the next tick is a better retry than a long wait. */
  private static final Map<String, ?> RETRY =
      Map.of(
          "maxAttempts",
          3.0,
          "initialBackoff",
          "0.1s",
          "maxBackoff",
          "1s",
          "backoffMultiplier",
          2.0,
          "retryableStatusCodes",
          List.of("UNAVAILABLE", "ABORTED", "INTERNAL"));

  private static final Map<String, ?> SERVICE_CONFIG =
      Map.of(
          "methodConfig",
          List.of(
              Map.of("name", List.of(Map.of()), "retryPolicy", RETRY),
              Map.of("name", NEVER_REPEATED)));

  private final ManagedChannel channel;
  private final Optional<CallCredentials> credentials;

  /** With credentials the connection is encrypted. Only an emulator goes without either. */
  Connection(String address, Optional<Credentials> identity) {
    credentials = identity.map(MoreCallCredentials::from);
    channel =
        Grpc.newChannelBuilder(
                address,
                identity.isPresent()
                    ? TlsChannelCredentials.create()
                    : InsecureChannelCredentials.create())
            .userAgent(Clients.APPLICATION)
            .maxInboundMessageSize(256 * 1024 * 1024)
            .disableServiceConfigLookUp()
            .defaultServiceConfig(SERVICE_CONFIG)
            // A connection can die while an instance has no CPU. The ping finds that out within a
            // call's deadline, where TCP would take many minutes.
            .keepAliveTime(30, TimeUnit.SECONDS)
            .keepAliveTimeout(10, TimeUnit.SECONDS)
            .build();
  }

  /** Starts to connect, and does not wait. */
  void open() {
    channel.getState(true);
  }

  /**
   * A stub for one call, whose deadline runs from now.
   *
   * @param routing the request's fields by which Google's front end picks a server
   */
  <S extends AbstractStub<S>> S stub(Function<Channel, S> newStub, String... routing) {
    Metadata headers = new Metadata();
    headers.put(ROUTING, String.join("&", routing));
    return newStub
        .apply(channel)
        .withCallCredentials(credentials.orElse(null))
        .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
        .withDeadlineAfter(Endpoints.DEADLINE);
  }

  static String by(String field, String value) {
    return field + "=" + URLEncoder.encode(value, UTF_8);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
