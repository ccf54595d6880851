package dev.freshet.api.spec;

import dev.freshet.api.input.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a job would do with a secret. Workers may read every listed secret, so without this check a
 * spec could have a hash key, or one cluster's password, sent to a broker.
 *
 * @param entries what {@link Limits#secrets} must have: {@code hash SECRET}, or for each broker
 *     {@code USE BROKER SECRET}, where the use is password, certificate or trust
 * @param purpose in words, for a refusal
 */
record SecretUse(String field, List<String> entries, String purpose) {
  /** From the job's parameters, since Freshet's template can also be run as a foreign one. */
  static List<SecretUse> in(Spec spec) {
    TemplateParameters job = TemplateParameters.of(spec, spec.source().project());
    boolean own = spec.sink().isPresent();
    boolean certificate =
        job.get("kafkaAuth").equals(Optional.of(KafkaSink.Auth.CERTIFICATE.name()));
    return Stream.of(
            job.get(SourceParameters.HASH_KEY).map(SecretUse::ofHash),
            ofKafka(
                job,
                "kafkaCredential",
                certificate ? "certificate" : "password",
                own ? "sink.credentialSecret" : "parameters.kafkaCredential"),
            ofKafka(job, "kafkaTrust", "trust", own ? "sink.trustSecret" : "parameters.kafkaTrust"))
        .flatMap(Optional::stream)
        .toList();
  }

  /** It quotes nothing, since a wrong name may be the secret itself. */
  void check(Limits limits, Fields fields) {
    if (!entries.stream().allMatch(entry -> Limits.allows(limits.secrets(), entry))) {
      fields.problem(
          field,
          "is not a secret that the deployment lists with %s; name one that is, or add one to the Terraform variable secrets"
              .formatted(purpose));
    }
  }

  private static SecretUse ofHash(String version) {
    return new SecretUse(
        "source.hash.keySecret", List.of("hash " + secretOf(version)), "the use hash");
  }

  private static Optional<SecretUse> ofKafka(
      TemplateParameters job, String parameter, String use, String field) {
    List<String> brokers = TemplateParameters.items(job.get("kafkaBrokers").orElse(""));
    return job.get(parameter)
        .map(
            version ->
                new SecretUse(
                    field,
                    brokers.stream()
                        .map(broker -> String.join(" ", use, broker, secretOf(version)))
                        .toList(),
                    "the use " + use + " for each of these brokers"));
  }

  private static String secretOf(String version) {
    return version.replaceFirst("/versions/(\\d+|latest)$", "");
  }
}
