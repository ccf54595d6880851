package dev.freshet.pipeline.sink.pubsub;

import com.google.api.gax.batching.BatchingSettings;
import com.google.api.gax.core.InstantiatingExecutorProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.cloud.pubsub.v1.SchemaServiceClient;
import com.google.cloud.pubsub.v1.SchemaServiceSettings;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminSettings;
import com.google.pubsub.v1.TopicName;
import dev.freshet.pipeline.emulator.Emulator;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;

/**
 * A topic by its full name, and its clients. With an emulator's address, they send no credentials.
 */
public record PubSubTopic(String name, String emulatorHost) implements Serializable {
  private static final BatchingSettings BATCHING =
      BatchingSettings.newBuilder()
          .setElementCountThreshold(1_000L)
          .setRequestByteThreshold(1L << 20)
          .setDelayThresholdDuration(Duration.ofMillis(50))
          .build();

  /** Follows {@code PUBSUB_EMULATOR_HOST}. */
  public static PubSubTopic of(String project, String topic) {
    return new PubSubTopic(
        TopicName.format(project, topic), Emulator.hostIn("PUBSUB_EMULATOR_HOST"));
  }

  Publisher publisher(boolean ordered) throws IOException {
    // A worker runs many publishers, and the default is five threads a core for each.
    Publisher.Builder builder =
        Publisher.newBuilder(name)
            .setBatchingSettings(BATCHING)
            .setEnableMessageOrdering(ordered)
            .setExecutorProvider(
                InstantiatingExecutorProvider.newBuilder().setExecutorThreadCount(2).build());
    if (!emulatorHost.isEmpty()) {
      builder
          .setEndpoint(emulatorHost)
          .setCredentialsProvider(NoCredentialsProvider.create())
          .setChannelProvider(Emulator.plaintext(emulatorHost));
    }
    return builder.build();
  }

  /** Makes one call at a time, with no batching. */
  public TopicAdminClient client() throws IOException {
    TopicAdminSettings.Builder settings = TopicAdminSettings.newBuilder();
    settings
        .publishSettings()
        .setBatchingSettings(BatchingSettings.newBuilder().setIsEnabled(false).build());
    Emulator.redirect(settings, emulatorHost);
    return TopicAdminClient.create(settings.build());
  }

  SchemaServiceClient schemas() throws IOException {
    SchemaServiceSettings.Builder settings = SchemaServiceSettings.newBuilder();
    Emulator.redirect(settings, emulatorHost);
    return SchemaServiceClient.create(settings.build());
  }
}
