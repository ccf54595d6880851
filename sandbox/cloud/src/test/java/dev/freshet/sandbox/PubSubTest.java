package dev.freshet.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.rpc.AlreadyExistsException;
import com.google.api.gax.rpc.InvalidArgumentException;
import com.google.api.gax.rpc.NotFoundException;
import com.google.cloud.pubsub.v1.MessageReceiver;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.cloud.pubsub.v1.Subscriber;
import com.google.cloud.pubsub.v1.SubscriptionAdminClient;
import com.google.cloud.pubsub.v1.SubscriptionAdminSettings;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminSettings;
import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.PushConfig;
import com.google.pubsub.v1.ReceivedMessage;
import dev.freshet.sandbox.functions.Trigger;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.pubsub.PubSub;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PubSubTest extends ServedCloud {
  private static final String TOPIC = DemoProject.topic(DemoProject.ORDERS_CHANGES);
  private static final String SUBSCRIPTION = DemoProject.subscription(DemoProject.ORDERS_CHANGES);

  @Test
  void aSubscriberGetsWhatAPublisherSends() throws Exception {
    Set<String> received = ConcurrentHashMap.newKeySet();
    MessageReceiver receiver =
        (message, reply) -> {
          received.add(message.getData().toStringUtf8());
          reply.ack();
        };
    Subscriber subscriber =
        Subscriber.newBuilder(SUBSCRIPTION, receiver)
            .setChannelProvider(transport())
            .setCredentialsProvider(NoCredentialsProvider.create())
            .build();
    Publisher publisher =
        Publisher.newBuilder(TOPIC)
            .setChannelProvider(transport())
            .setCredentialsProvider(NoCredentialsProvider.create())
            .build();
    subscriber.startAsync();
    try {
      for (var id :
          IntStream.range(0, 1500)
              .mapToObj(i -> publisher.publish(message("change " + i)))
              .toList()) {
        assertThat(id.get()).isNotEmpty();
      }
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> services.pubSub().backlog(SUBSCRIPTION) == 0);
      assertThat(received).hasSize(1500);
    } finally {
      publisher.shutdown();
      subscriber.stopAsync().awaitTerminated();
    }
  }

  @Test
  void aMessageComesBackUntilItIsAcknowledged() throws IOException {
    String topic = DemoProject.topic("mine");
    String name = DemoProject.subscription("mine");
    try (var topics = TopicAdminClient.create(local(TopicAdminSettings.newBuilder()).build());
        var subscriptions =
            SubscriptionAdminClient.create(local(SubscriptionAdminSettings.newBuilder()).build())) {
      assertThatThrownBy(() -> topics.getTopic(topic)).isInstanceOf(NotFoundException.class);
      assertThatThrownBy(() -> topics.publish(topic, List.of(message("a"))))
          .isInstanceOf(NotFoundException.class);
      topics.createTopic(topic);
      assertThatThrownBy(() -> topics.createTopic(topic))
          .isInstanceOf(AlreadyExistsException.class);
      subscriptions.createSubscription(name, topic, PushConfig.getDefaultInstance(), 30);
      for (var bad :
          List.of(
              List.of(message("a"), message("")),
              Collections.nCopies(1001, message("a")),
              List.of(message("a".repeat(10_000_001))))) {
        assertThatThrownBy(() -> topics.publish(topic, bad))
            .isInstanceOf(InvalidArgumentException.class);
      }
      topics.publish(topic, List.of(message("a")));

      assertThat(subscriptions.pull(name, 10).getReceivedMessagesList()).hasSize(1);
      assertThat(subscriptions.pull(name, 10).getReceivedMessagesList()).isEmpty();
      passMinutes(1);
      subscriptions.acknowledge(
          name, List.of(subscriptions.pull(name, 10).getReceivedMessages(0).getAckId()));
      passMinutes(1);
      assertThat(subscriptions.pull(name, 10).getReceivedMessagesList()).isEmpty();
    }
  }

  @Test
  void publishesOverRestUnlessTheTopicIsDown() throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create(endpoints.restUrl() + "/v1/" + TOPIC + ":publish?alt=json"))
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "{\"messages\": [{\"attributes\": {\"k\": \"v\"}, \"data\": \"aGVsbG8=\"}]}"))
            .build();
    HttpClient http = HttpClient.newHttpClient();
    assertThat(http.send(request, HttpResponse.BodyHandlers.ofString()).body())
        .contains("messageIds");
    services.pubSub().setUnavailable(TOPIC, true);
    assertThat(http.send(request, HttpResponse.BodyHandlers.ofString()).statusCode())
        .isEqualTo(503);
    assertThat(services.pubSub().pull(SUBSCRIPTION, 10))
        .map(
            delivery ->
                delivery.getMessage().toBuilder().clearMessageId().clearPublishTime().build())
        .containsExactly(message("hello").toBuilder().putAttributes("k", "v").build());
  }

  @Test
  void aRefusedPushBacksOffAndEndsAsADeadLetter() {
    PubSub pubSub = services.pubSub();
    String push = Trigger.REQUEST.subscription();
    String id = pubSub.publish(Trigger.REQUEST.topic(), "poison");
    for (int attempt = 1; attempt <= 50; attempt++) {
      ReceivedMessage delivery = pubSub.pull(push, 1).get(0);
      assertThat(delivery.getDeliveryAttempt()).isEqualTo(attempt);
      pubSub.modifyAckDeadline(push, List.of(delivery.getAckId()), Duration.ZERO);
      assertThat(pubSub.pull(push, 1)).isEmpty();
      passMinutes(10);
    }
    assertThat(pubSub.pull(push, 1)).isEmpty();
    assertThat(pubSub.wasAcknowledged(push, id)).isFalse();
    assertThat(pubSub.backlog(DemoProject.subscription(DemoProject.DEAD_LETTERS))).isEqualTo(1);
  }

  @Test
  void aSubscriptionThatNobodyReadsStaysBounded() {
    List<PubsubMessage> megabyte = List.of(message("a".repeat(1 << 20)));
    IntStream.range(0, 100).forEach(i -> services.pubSub().publish(TOPIC, megabyte));
    assertThat(services.pubSub().backlog(SUBSCRIPTION)).isEqualTo(63);
  }

  @Test
  void ticksNeitherPileUpNorComeWhilePaused() {
    String ticks = Trigger.TICK.subscription();
    passMinutes(5);
    List<ReceivedMessage> waiting = services.pubSub().pull(ticks, 10);
    assertThat(waiting).hasSize(1);
    services.scheduler().pause();
    services.pubSub().acknowledge(ticks, List.of(waiting.get(0).getAckId()));
    passMinutes(5);
    assertThat(services.scheduler().isIdle()).isTrue();
    services.scheduler().resume();
    passMinutes(1);
    assertThat(services.scheduler().isIdle()).isFalse();
  }

  private static PubsubMessage message(String text) {
    return PubsubMessage.newBuilder().setData(ByteString.copyFromUtf8(text)).build();
  }
}
