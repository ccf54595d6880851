package dev.freshet.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.api.input.Document;
import dev.freshet.api.spec.Column;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.KafkaSink;
import dev.freshet.api.text.Text;
import dev.freshet.columns.ColumnType;
import dev.freshet.columns.Columns;
import dev.freshet.pipeline.ChangeStreamOptions;
import dev.freshet.pipeline.sink.kafka.KafkaCluster;
import dev.freshet.pipeline.tabular.Field;
import dev.freshet.pipeline.tabular.RowLayout;
import dev.freshet.pipeline.tabular.RowLog;
import dev.freshet.pipeline.template.Shape;
import dev.freshet.pipeline.template.SinkOptions;
import dev.freshet.pipeline.template.Sinks;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The functions, the pipeline and Terraform share no code, so each has its own copy of these. */
class WrittenTwiceIT {
  @Test
  void aSpecHasThePipelinesColumnTypes() {
    assertThat(Stream.of(Column.Type.values()).map(type -> Text.of(type) + " " + type.sql()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ColumnType.values()).map(type -> type.label() + " " + type.sql()).toList());
  }

  @Test
  void aSpecCannotTakeTheNameOfOneOfThePipelinesOwnColumns() {
    assertThat(new RowLog(new RowLayout(Columns.NONE)).fields())
        .extracting(Field::name)
        .isNotEmpty()
        .isSubsetOf(Column.RESERVED);
  }

  @Test
  void aSpecHasThePipelinesWaysOfSigningInToKafka() {
    assertThat(Stream.of(KafkaSink.Auth.values()).map(Enum::name))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(KafkaCluster.Auth.values()).map(Enum::name).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "bootstrap.main.us-central1.managedkafka.my-project.cloud.goog:9092, true",
    "Bootstrap.main.us-central1.managedkafka.my-project.cloud.goog:9092, false",
    "bootstrap.managedkafka.my-project.cloud.goog.example.com:9092, false",
    "bootstrap.managedkafka.my.project.cloud.goog:9092, false",
    "bootstrap.notmanagedkafka.my-project.cloud.goog:9092, false",
    "kafka.example.com:9092, false"
  })
  void allThreeAgreeOnWhichBrokersAreGoogles(String broker, boolean googles) throws IOException {
    String spec =
        "{name: a, source: {instance: i, table: t}, sink: {type: kafka, topic: t, brokers: ['%s']}}"
            .formatted(broker);
    SinkOptions launch =
        PipelineOptionsFactory.fromArgs(
                "--kafkaBrokers=" + broker,
                "--kafkaTopic=t",
                "--kafkaAuth=GOOGLE",
                "--dlqDirectory=letters")
            .as(ChangeStreamOptions.class);
    Matcher terraforms =
        Pattern.compile("regex\\(\"(.*managedkafka.*)\", broker\\)")
            .matcher(Files.readString(Plan.MODULE.resolve("sink_kafka.tf")));

    assertThat(
            catchThrowable(
                    () -> Document.yaml(spec.getBytes(UTF_8)).read(Deployment.NONE::readSpec))
                == null)
        .as("a spec")
        .isEqualTo(googles);
    assertThat(catchThrowable(() -> Sinks.of(launch, Shape.PLAIN_CHANGES)) == null)
        .as("a launch")
        .isEqualTo(googles);
    assertThat(terraforms.find()).isTrue();
    assertThat(Pattern.compile(terraforms.group(1).replace("\\\\", "\\")).matcher(broker).find())
        .as("Terraform")
        .isEqualTo(googles);
  }
}
