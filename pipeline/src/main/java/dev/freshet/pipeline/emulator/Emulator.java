package dev.freshet.pipeline.emulator;

import static java.util.Objects.requireNonNullElse;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.api.gax.rpc.ClientSettings;
import com.google.api.gax.rpc.TransportChannelProvider;

/** An emulator is named by its host and port. Empty text stands for Google's own service. */
public final class Emulator {
  private Emulator() {}

  public static String hostIn(String variable) {
    return requireNonNullElse(System.getenv(variable), "");
  }

  /** An emulator is sent no credentials. With none, the settings stay as they are. */
  public static void redirect(ClientSettings.Builder<?, ?> settings, String host) {
    if (!host.isEmpty()) {
      settings
          .setEndpoint(host)
          .setCredentialsProvider(NoCredentialsProvider.create())
          .setTransportChannelProvider(plaintext(host));
    }
  }

  public static TransportChannelProvider plaintext(String host) {
    return InstantiatingGrpcChannelProvider.newBuilder()
        .setEndpoint(host)
        .setMaxInboundMessageSize(Integer.MAX_VALUE)
        .setChannelConfigurator(channel -> channel.usePlaintext())
        .build();
  }
}
