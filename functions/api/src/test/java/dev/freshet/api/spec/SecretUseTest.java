package dev.freshet.api.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.input.Document;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.input.Problem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretUseTest {
  private static final List<String> SECRETS =
      List.of("hash", "password", "certificate", "trust", "unlisted");
  private static final Deployment DEPLOYMENT =
      deployment(
          """
          "secrets": [
            "hash projects/p/secrets/hash",
            "password a:1 projects/p/secrets/password", "password b:1 projects/p/secrets/password",
            "certificate a:1 projects/p/secrets/certificate",
            "trust a:1 projects/p/secrets/trust"]
          """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hash        | source.hash.keySecret      | , hash: {columns: ["d:e"], keySecret: %s} | sink: {type: log}
          password    | sink.credentialSecret      | | sink: {type: kafka, topic: t, brokers: ["a:1", "b:1"], auth: plain, username: u, credentialSecret: %s}
          password    | sink.credentialSecret      | | sink: {type: kafka, topic: t, brokers: ["b:1"], auth: scram-sha-512, username: u, credentialSecret: %s}
          certificate | sink.credentialSecret      | | sink: {type: kafka, topic: t, brokers: ["a:1"], auth: certificate, credentialSecret: %s}
          trust       | sink.trustSecret           | | sink: {type: kafka, topic: t, brokers: ["a:1"], auth: certificate, credentialSecret: projects/p/secrets/certificate/versions/latest, trustSecret: %s}
          none        | sink.credentialSecret      | | sink: {type: kafka, topic: t, brokers: ["a:1", "c:1"], auth: plain, username: u, credentialSecret: %s}
          none        | sink.credentialSecret      | | sink: {type: kafka, topic: t, brokers: ["b:1"], auth: certificate, credentialSecret: %s}
          password    | parameters.kafkaCredential | | template: "gs://bucket/t", parameters: {kafkaBrokers: "b:1, a:1", kafkaAuth: PLAIN, kafkaCredential: %s}
          certificate | parameters.kafkaCredential | | template: "gs://bucket/t", parameters: {kafkaBrokers: "a:1", kafkaAuth: CERTIFICATE, kafkaCredential: %s}
          trust       | parameters.kafkaTrust      | | template: "gs://bucket/t", parameters: {kafkaBrokers: "a:1", kafkaTrust: %s}
          none        | parameters.kafkaCredential | | template: "gs://bucket/t", parameters: {kafkaBrokers: "a:1,c:1", kafkaAuth: PLAIN, kafkaCredential: %s}
          """)
  void aSecretServesOnlyTheUseAndTheBrokersThatItIsListedFor(
      String allowed, String field, String source, String output) {
    String spec = spec(source == null ? "" : source, output);

    for (String secret : SECRETS) {
      assertThat(
              problems(DEPLOYMENT, spec.formatted("projects/p/secrets/" + secret + "/versions/1")))
          .as(secret)
          .extracting(Problem::field)
          .isEqualTo(secret.equals(allowed) ? List.of() : List.of(field));
      assertThat(
              problems(
                  DEPLOYMENT, spec.formatted("projects/other/secrets/" + secret + "/versions/1")))
          .as("its namesake in another project")
          .extracting(Problem::field)
          .containsExactly(field);
    }
  }

  @Test
  void anEmptyListAllowsNoSecretAndNoListAllowsAny() {
    String spec =
        spec(
            ", hash: {columns: ['d:e'], keySecret: projects/p/secrets/hash/versions/1}",
            "sink: {type: log}");

    assertThat(problems(deployment("\"secrets\": []"), spec)).hasSize(1);
    assertThat(problems(deployment(""), spec)).isEmpty();
  }

  @Test
  void aRefusalSaysWhatToListAndRepeatsNoPassword() {
    String spec =
        spec(
            "",
            "template: 'gs://bucket/t', parameters: {kafkaBrokers: 'a:1', kafkaCredential:"
                + " hunter2}");

    assertThat(problems(DEPLOYMENT, spec))
        .singleElement()
        .extracting(Problem::message)
        .asString()
        .contains("the use password", "Terraform variable secrets")
        .doesNotContain("hunter2");
  }

  private static String spec(String source, String output) {
    return "{name: a, source: {instance: i, table: t" + source + "}, " + output + "}";
  }

  private static Deployment deployment(String limits) {
    return Deployment.parse(
        """
        {"project": "p", "region": "us-east1", "state": {"instance": "i"},
         "template": "gs://bucket/t", "limits": {%s}}
        """
            .formatted(limits));
  }

  private static List<Problem> problems(Deployment deployment, String spec) {
    try {
      Document.yaml(spec.getBytes(UTF_8)).read(deployment::readSpec);
      return List.of();
    } catch (InvalidInputException e) {
      return e.problems();
    }
  }
}
