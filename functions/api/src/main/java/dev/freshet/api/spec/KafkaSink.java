package dev.freshet.api.spec;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.freshet.api.input.Fields;
import dev.freshet.api.input.Format;
import dev.freshet.api.text.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Kafka topic. Each secret is the name of a version in Secret Manager, which only workers read.
 *
 * @param credentialSecret holds the password, or the client's key and certificates
 * @param maxMessageBytes counts unless the broker names a lower limit
 */
@JsonTypeName("kafka")
public record KafkaSink(
    List<String> brokers,
    String topic,
    Auth auth,
    Optional<String> username,
    Optional<String> credentialSecret,
    Optional<String> trustSecret,
    int maxMessageBytes,
    boolean ignoreGarbageCollection,
    Shape shape)
    implements Sink {
  /** All but the last go through TLS. */
  public enum Auth {
    GOOGLE,
    PLAIN,
    SCRAM_SHA_256,
    SCRAM_SHA_512,
    CERTIFICATE,
    NONE
  }

  /** A connection string gets past the format, whose complaint would quote its password. */
  private static final String WITH_LOGIN = ".*[@=].*";

  private static final Format<String> BROKER =
      Format.matching(
          "a broker's host:port, one to a list item",
          "[a-zA-Z0-9][-.a-zA-Z0-9]{0,252}:\\d{1,5}|" + WITH_LOGIN);
  private static final Format<String> TOPIC =
      Format.matching("a Kafka topic, such as orders", "(?!\\.\\.?$)[-.\\w]{1,249}");
  private static final Format<String> USERNAME = Format.matching("a user's name", "\\P{Cc}{1,256}");

  /** The least leaves room for a piece of a value beside the longest key and qualifier. */
  private static final Format<Integer> SIZE = Format.whole(200_000, 50_000_000);

  private static final int DEFAULT_SIZE = 1_000_000;

  @Override
  public Map<String, String> parameters() {
    return new SinkParameters(SinkType.KAFKA, this)
        .put("kafkaBrokers", String.join(",", brokers))
        .put("kafkaTopic", topic)
        .put("kafkaAuth", auth.name())
        .put("kafkaUsername", username.orElse(""))
        .put("kafkaCredential", credentialSecret.orElse(""))
        .put("kafkaTrust", trustSecret.orElse(""))
        .put("kafkaMaxMessageBytes", Integer.toString(maxMessageBytes))
        .toMap();
  }

  @Override
  public Optional<Destination> destination() {
    return Optional.of(Destination.kafka(brokers, topic));
  }

  @Override
  public boolean marksBackfills() {
    return true;
  }

  @Override
  public boolean takesRowsAndColumns() {
    return true;
  }

  static KafkaSink read(Fields fields, String unusedProject, boolean ignoreGarbage) {
    KafkaSink sink =
        new KafkaSink(
            fields.list("brokers", BROKER).stream().distinct().sorted().toList(),
            fields.required("topic", TOPIC),
            fields.get("auth", Format.oneOf(Auth.class), Auth.GOOGLE),
            fields.optional("username", USERNAME),
            Secrets.read(fields, "credentialSecret", false),
            Secrets.read(fields, "trustSecret", false),
            fields.get("maxMessageBytes", SIZE, DEFAULT_SIZE),
            ignoreGarbage,
            Shape.read(fields));
    if (sink.brokers.stream().anyMatch(broker -> broker.matches(WITH_LOGIN))) {
      fields.problem("brokers", "must each be " + BROKER.expected() + ", with no user or password");
    }
    if (sink.brokers.isEmpty()) {
      fields.problem("brokers", "is required; give " + BROKER.expected());
    }
    // A worker's token opens far more than Kafka, so it goes to none but Google's own brokers.
    if (sink.auth == Auth.GOOGLE
        && !sink.brokers.stream()
            .allMatch(
                broker ->
                    broker.matches(
                        "[-.a-z0-9]+\\.managedkafka\\.[-a-z0-9]+\\.cloud\\.goog:\\d+"))) {
      fields.problem(
          "auth",
          "must be plain, scram-sha-256, scram-sha-512, certificate or none, unless the brokers are"
              + " Google's Managed Kafka");
    }
    boolean password =
        EnumSet.of(Auth.PLAIN, Auth.SCRAM_SHA_256, Auth.SCRAM_SHA_512).contains(sink.auth);
    sink.require(fields, "username", sink.username, password);
    sink.require(
        fields,
        "credentialSecret",
        sink.credentialSecret,
        password || sink.auth == Auth.CERTIFICATE);
    if (sink.auth == Auth.NONE) {
      sink.require(fields, "trustSecret", sink.trustSecret, false);
    }
    return sink;
  }

  static KafkaSink fromParameters(Fields parameters, String unusedProject, boolean ignoreGarbage) {
    return new KafkaSink(
        TemplateParameters.items(parameters.required("kafkaBrokers", Format.TEXT)),
        parameters.required("kafkaTopic", TOPIC),
        parameters.required("kafkaAuth", Format.oneOf(Auth.class)),
        parameters.optional("kafkaUsername", USERNAME),
        Secrets.read(parameters, "kafkaCredential", false),
        Secrets.read(parameters, "kafkaTrust", false),
        parameters.get("kafkaMaxMessageBytes", SIZE, DEFAULT_SIZE),
        ignoreGarbage,
        Shape.read(parameters));
  }

  static SinkOutput outputIn(TemplateParameters parameters) {
    return new SinkOutput(
        "kafkaBrokers",
        parameters
            .get("kafkaBrokers")
            .map(
                brokers ->
                    Destination.kafka(
                        TemplateParameters.items(brokers),
                        parameters.get("kafkaTopic").orElse(""))),
        "",
        false);
  }

  private void require(Fields fields, String name, Optional<String> value, boolean needed) {
    if (value.isPresent() != needed) {
      fields.problem(
          name,
          (needed ? "is required with auth %s" : "has no use with auth %s; remove it")
              .formatted(Text.of(auth)));
    }
  }
}
