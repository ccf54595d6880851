package dev.freshet.sandbox.pubsub;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;
import static dev.freshet.sandbox.rpc.ServiceException.notFound;

import com.google.common.base.Utf8;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.ReceivedMessage;
import dev.freshet.sandbox.rpc.Refusals;
import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Pub/Sub service. Names are whole: {@code projects/P/topics/T}. Thread-safe. */
public final class PubSub {
  private static final int MAX_MESSAGES = 1000;
  private static final long MAX_REQUEST_BYTES = 10_000_000;
  private static final int MAX_ATTRIBUTES = 100;
  private static final int MAX_KEY_BYTES = 256;
  private static final int MAX_VALUE_BYTES = 1024;
  private static final Duration MAX_ACK_DEADLINE = Duration.ofMinutes(10);
  private static final Pattern NAME =
      Pattern.compile(
          "projects/[^/]+/(topics|subscriptions)/(?!goog)[a-zA-Z][-a-zA-Z0-9._~+%]{2,254}");

  private final InstantSource clock;
  private final Map<String, List<Subscription>> topics = new HashMap<>();
  private final Map<String, Subscription> subscriptions = new HashMap<>();
  private final Refusals refusals = new Refusals();
  private final Map<String, Runnable> outages = new HashMap<>();
  private final Map<String, Subscription> retained = new HashMap<>();
  private Predicate<String> retains = topic -> false;
  private long lastId = 17_000_000_000_000_000L;

  public PubSub(InstantSource clock) {
    this.clock = clock;
  }

  public synchronized void createTopic(String name) {
    requireNew(name, "topics", topics);
    topics.put(name, new ArrayList<>());
  }

  /** Throws unless the topic exists. */
  public synchronized void getTopic(String name) {
    find(name, "topics", topics);
  }

  public synchronized void createSubscription(String name, String topic, DeliveryPolicy policy) {
    requireNew(name, "subscriptions", subscriptions);
    requireLease(policy.ackDeadline());
    policy.deadLetterTopic().ifPresent(this::getTopic);
    Subscription subscription = new Subscription(policy);
    find(topic, "topics", topics).add(subscription);
    subscriptions.put(name, subscription);
  }

  /** Publishes all of the messages or none, and gives their ids. */
  public synchronized List<String> publish(String topic, List<PubsubMessage> messages) {
    List<Subscription> receivers = find(topic, "topics", topics);
    refusals.check(topic);
    if (messages.isEmpty() || messages.size() > MAX_MESSAGES) {
      throw invalid("A publish request must have 1 to " + MAX_MESSAGES + " messages.");
    }
    if (messages.stream().mapToLong(PubsubMessage::getSerializedSize).sum() > MAX_REQUEST_BYTES) {
      throw invalid("Request payload size exceeds the limit: " + MAX_REQUEST_BYTES + " bytes.");
    }
    messages.forEach(PubSub::check);
    Timestamp now = Timestamps.fromMillis(clock.millis());
    List<String> ids = new ArrayList<>();
    for (PubsubMessage sent : messages) {
      PubsubMessage message =
          sent.toBuilder().setMessageId(Long.toString(++lastId)).setPublishTime(now).build();
      receivers.forEach(subscription -> subscription.add(message));
      if (retains.test(topic)) {
        retained
            .computeIfAbsent(topic, unused -> new Subscription(DeliveryPolicy.DEFAULT))
            .add(message);
      }
      ids.add(message.getMessageId());
    }
    return ids;
  }

  /** Publishes one text, and gives its id. */
  public String publish(String topic, String text) {
    var message = PubsubMessage.newBuilder().setData(ByteString.copyFromUtf8(text));
    return publish(topic, List.of(message.build())).get(0);
  }

  /** Leases what is ready, for the subscription's own deadline. It never waits. */
  public synchronized List<ReceivedMessage> pull(String subscription, int max) {
    return pull(subscription, max, subscription(subscription).policy.ackDeadline());
  }

  public synchronized List<ReceivedMessage> pull(String name, int max, Duration ackDeadline) {
    if (max < 1) {
      throw invalid("max_messages must be positive.");
    }
    requireLease(ackDeadline);
    return subscription(name)
        .pull(clock.instant(), Math.min(max, MAX_MESSAGES), ackDeadline, this::deadLetter);
  }

  public synchronized void acknowledge(String subscription, List<String> ackIds) {
    ackIds.forEach(subscription(subscription)::acknowledge);
  }

  /** Extends leases. A deadline of zero refuses the messages. */
  public synchronized void modifyAckDeadline(String name, List<String> ackIds, Duration deadline) {
    if (!deadline.isZero()) {
      requireLease(deadline);
    }
    Subscription subscription = subscription(name);
    ackIds.forEach(ackId -> subscription.modifyAckDeadline(clock.instant(), ackId, deadline));
  }

  /** Of publishing, by topic. */
  public Refusals refusals() {
    return refusals;
  }

  /** A fault: while on, publishing to the topic is UNAVAILABLE. */
  public synchronized void setUnavailable(String topic, boolean on) {
    getTopic(topic);
    Optional.ofNullable(outages.remove(topic)).ifPresent(Runnable::run);
    if (on) {
      outages.put(
          topic,
          refusals.add(
              topic::equals,
              ServiceException.Code.UNAVAILABLE,
              "The service was unable to fulfill your request. Please try again."));
    }
  }

  public synchronized List<String> topicNames() {
    return topics.keySet().stream().sorted().toList();
  }

  /** From now on these topics keep as much as a subscription would, whoever acknowledges it. */
  public synchronized void retain(Predicate<String> topics) {
    retains = topics;
  }

  /** What a topic has kept, oldest first. */
  public synchronized List<PubsubMessage> retained(String topic) {
    getTopic(topic);
    return Optional.ofNullable(retained.get(topic)).map(Subscription::peek).orElse(List.of());
  }

  /** How many messages are unacknowledged, on lease or not. */
  public synchronized int backlog(String subscription) {
    return subscription(subscription).backlog();
  }

  /** Whether a message is among the last thousand that the subscription acknowledged. */
  public synchronized boolean wasAcknowledged(String subscription, String messageId) {
    return subscription(subscription).wasAcknowledged(messageId);
  }

  private boolean deadLetter(String topic, PubsubMessage message) {
    if (refusals.of(topic).isPresent()) {
      return false;
    }
    publish(topic, List.of(message));
    return true;
  }

  private Subscription subscription(String name) {
    return find(name, "subscriptions", subscriptions);
  }

  private static void check(PubsubMessage message) {
    if (message.getData().isEmpty() && message.getAttributesCount() == 0) {
      throw invalid("Each message must contain either non-empty data, or at least one attribute.");
    }
    if (message.getAttributesCount() > MAX_ATTRIBUTES
        || message.getOrderingKeyBytes().size() > MAX_VALUE_BYTES) {
      throw invalid("A message can have at most 100 attributes and an ordering key of 1024 bytes.");
    }
    for (var attribute : message.getAttributesMap().entrySet()) {
      String key = attribute.getKey();
      if (key.isEmpty()
          || key.startsWith("goog")
          || Utf8.encodedLength(key) > MAX_KEY_BYTES
          || Utf8.encodedLength(attribute.getValue()) > MAX_VALUE_BYTES) {
        throw invalid("The attribute \"" + key + "\" is reserved, empty or too long.");
      }
    }
  }

  private static void requireLease(Duration deadline) {
    if (deadline.isNegative() || deadline.isZero() || deadline.compareTo(MAX_ACK_DEADLINE) > 0) {
      throw invalid("Invalid ack deadline: " + deadline.toSeconds() + " s.");
    }
  }

  private static <T> T find(String name, String kind, Map<String, T> resources) {
    T resource = resources.get(name);
    if (resource == null) {
      requireName(name, kind);
      throw notFound(
          "Resource not found (resource=" + name.substring(name.lastIndexOf('/') + 1) + ").");
    }
    return resource;
  }

  private static void requireNew(String name, String kind, Map<String, ?> resources) {
    requireName(name, kind);
    if (resources.containsKey(name)) {
      throw new ServiceException(
          ServiceException.Code.ALREADY_EXISTS,
          "Resource already exists in the project (resource=" + name + ").");
    }
  }

  private static void requireName(String name, String kind) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches() || !parts.group(1).equals(kind)) {
      throw invalid("Invalid resource name given (name=" + name + ").");
    }
  }
}
