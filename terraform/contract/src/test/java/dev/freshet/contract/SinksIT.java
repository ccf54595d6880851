package dev.freshet.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.api.input.Document;
import dev.freshet.api.spec.SinkType;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.text.Text;
import dev.freshet.operator.checks.Permits;
import dev.freshet.sandbox.transport.Json;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SinksIT {
  @Test
  void terraformDefinesEachTypeOfSinkThatTheOperatorKnows() {
    assertThat(Json.strings(Plan.output("sink_types")))
        .as("the keys of local.sink_types, in terraform/sinks.tf")
        .containsExactlyInAnyOrderElementsOf(Stream.of(SinkType.values()).map(Text::of).toList());
  }

  @Test
  void theOperatorAllowsKafkasTopicsOnTheirOwnBrokersOnly() {
    Spec feed = Plan.spec("feed");
    assertThat(Permits.check(feed, Plan.deployment())).isEmpty();

    Map.of("test-1", "orders", "b.example.com", "c.example.com")
        .forEach(
            (allowed, other) -> {
              byte[] json =
                  dev.freshet.api.text.Json.write(feed).replace(allowed, other).getBytes(UTF_8);
              assertThat(
                      Permits.check(
                          Document.json(json).read(Plan.deployment()::readSpec), Plan.deployment()))
                  .isNotEmpty()
                  .allMatch(problem -> problem.message().contains(other));
            });
  }

  @Test
  void theOperatorAllowsASecretOnlyAsTerraformListsIt() {
    assertThat(withPassword("password", "b.example.com:9093").sink()).isPresent();
    assertThatThrownBy(() -> withPassword("hash-key", "b.example.com:9093"))
        .hasMessageContaining("sink.credentialSecret: is not a secret that the deployment lists");
    assertThatThrownBy(
            () ->
                withPassword(
                    "password",
                    "bootstrap.main.us-central1.managedkafka.hub-project.cloud.goog:9092"))
        .hasMessageContaining("sink.credentialSecret: is not a secret that the deployment lists");
  }

  private static Spec withPassword(String secret, String broker) {
    String yaml =
        """
        name: feed
        source: {instance: shop, table: orders}
        sink: {type: kafka, brokers: ["%s"], topic: test-1, auth: plain, username: feed,
               credentialSecret: projects/demo-project/secrets/%s/versions/latest}
        """
            .formatted(broker, secret);
    return Document.yaml(yaml.getBytes(UTF_8)).read(Plan.deployment()::readSpec);
  }
}
