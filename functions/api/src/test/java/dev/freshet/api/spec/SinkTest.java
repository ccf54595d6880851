package dev.freshet.api.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.api.input.Document;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SinkTest {
  private static Spec spec(String sinkAndMore) {
    return Document.yaml(
            ("name: orders\nsource: {instance: shop, table: orders}\nsink: "
                    + sinkAndMore.replace("; ", "\n"))
                .getBytes(UTF_8))
        .read(Deployment.NONE::readSpec);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: log, ignoreGarbageCollection: true} | AUTO | bigtableChangeStreamIgnoreGarbageCollection=true sink=log
          {type: pubsub, project: hub, topic: abc, ordered: true} | AUTO | pubSubOrdered=true pubSubProjectId=hub pubSubTopic=abc sink=pubsub
          {type: pubsub, project: hub, topic: abc, format: protobuf, encoding: binary} | ASK | messageEncoding=BINARY messageFormat=PROTOCOL_BUFFERS pubSubProjectId=hub pubSubTopic=abc sink=pubsub
          {type: pubsub, project: hub, topic: abc, format: json, base64: [row-keys]} | ASK | messageFormat=JSON pubSubProjectId=hub pubSubTopic=abc sink=pubsub useBase64Rowkeys=true
          {type: bigquery, dataset: projects/hub/datasets/d, bytes: values, partitionBy: day, partitionExpiry: 1h, omit: [is_gc, tiebreaker]} | ASK | bigQueryChangelogTableFieldsToIgnore=is_gc,tiebreaker bigQueryChangelogTablePartitionExpirationMs=3600000 bigQueryChangelogTablePartitionGranularity=DAY bigQueryDataset=d bigQueryProjectId=hub sink=bigquery writeValuesAsBytes=true
          {type: storage, directory: "gs://out/a", format: avro-rows} | ASK | gcsOutputDirectory=gs://out/a/ outputBatchSize=10000 outputFileFormat=AVRO outputFilenamePrefix=changelog- outputShardsCount=20 schemaOutputFormat=BIGTABLE_ROW sink=storage windowDuration=300s
          """)
  void aSinkGivesItsParametersAndSurvivesBeingStored(
      String sink, Recovery.BackfillMode backfill, String parameters) {
    Spec spec = spec(sink);
    assertThat(
            new TreeMap<>(spec.sink().orElseThrow().parameters())
                .entrySet().stream().map(Object::toString))
        .containsExactly(parameters.split(" "));
    assertThat(spec.recovery().backfill()).isEqualTo(backfill);
    assertThat(Json.read(Json.write(spec), Spec.class).sink()).isEqualTo(spec.sink());
    assertThat(Document.json(Json.write(spec).getBytes(UTF_8)).read(Deployment.NONE::readSpec))
        .isEqualTo(spec);
  }

  @Test
  void theHoldTimeCoversTheWaitForAFile() {
    assertThat(spec("{type: storage, directory: 'gs://out', every: 1h}").recovery().holdTime())
        .isEqualTo(Duration.ofMinutes(65));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: pubsub, topic: abc, encoding: binary} | sink.encoding
          {type: pubsub, topic: abc, format: avro, base64: values} | sink.base64
          {type: pubsub, topic: abc, stripValues: true} | sink.stripValues
          {type: bigquery} | sink.dataset
          {type: bigquery, dataset: d, omit: value} | sink.omit
          {type: bigquery, dataset: d, partitionExpiry: 1h} | sink.partitionExpiry
          {type: storage, directory: /tmp} | sink.directory
          {type: storage, directory: "gs://out/a/../b"} | sink.directory
          {type: storage, directory: "gs://out", base64: values} | sink.base64
          {type: storage, directory: "gs://out"}; recovery: {holdTime: 5m} | recovery.holdTime
          """)
  void whatTheTemplateWouldRefuseIsRefusedFirst(String sink, String field) {
    assertThatThrownBy(() -> spec(sink))
        .isInstanceOfSatisfying(
            InvalidInputException.class,
            refusal ->
                assertThat(refusal.problems())
                    .singleElement()
                    .satisfies(problem -> assertThat(problem.field()).isEqualTo(field)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a:1/test-,b:1", "a:1/test-/b:1", "a:1/"})
  void aBrokerInAParameterCannotPassForPartOfAnAllowedTopic(String brokers) {
    TemplateParameters job =
        new TemplateParameters(Map.of("kafkaBrokers", brokers, "kafkaTopic", "test-1"), "p");

    assertThat(job.destinations().get("kafkaBrokers").entries())
        .isNotEmpty()
        .noneMatch(entry -> Limits.allows(List.of("kafka://a:1/*"), entry));
  }
}
