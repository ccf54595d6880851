package dev.freshet.stories.requests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.text.Json;
import dev.freshet.operator.checks.PipelineChecks;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.LaunchEnvironment;
import dev.freshet.sandbox.dataflow.LaunchRequest;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptTest extends Scenario {
  @Test
  void takesOverWithoutARestartAndRecoversUnderTheJobsOwnName() {
    String theirs = launchByHand(Map.of(SourceParameters.NAME, "legacy"));
    assertThat(adopt(theirs, Map.of()).type()).isEqualTo(EventType.ACCEPTED);
    assertThat(status().deliveredUpTo()).isEqualTo(record().position().minus(minutes(5)));
    runUntilGood();
    assertSameJobStillRuns(theirs);

    sim.services().scheduler().pause();
    dataflow.fail(DemoProject.LOCATION, theirs, "Workflow failed");
    runUntil(EventType.LAUNCHING);
    sim.services().scheduler().resume();
    runUntil(EventType.RESTARTED);

    assertThat(dataflow.jobs())
        .extracting(JobFacts::name)
        .containsExactly("orders-to-pubsub", "orders-to-pubsub");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeployTakesTheJobBackOnceItsRecordIsLost(boolean failsMeanwhile) {
    String theirs = launchByHand(Map.of(SourceParameters.NAME, "legacy"));
    adopt(theirs, Map.of());
    runUntilGood();
    var delivered = status().deliveredUpTo();
    String request = Json.write(Map.of("action", "deploy", "pipeline", record().spec()));
    sim.store().deleteRow(NAME);
    sim.store().deleteHistory(NAME);
    if (failsMeanwhile) {
      dataflow.fail(DemoProject.LOCATION, theirs, "Workflow failed");
    }
    run(minutes(10));

    assertThat(send(request).details()).containsEntry("path", "take-back");
    assertThat(status().deliveredUpTo()).isBeforeOrEqualTo(delivered);
    runUntilGood();

    assertThat(jobId().equals(theirs)).isEqualTo(!failsMeanwhile);
    assertThat(dataflow.jobs())
        .filteredOn(job -> !job.request().isBatch())
        .allMatch(job -> job.name().equals("orders-to-pubsub"));
    assertThat(events(EventType.GAP)).isEmpty();
  }

  @Test
  void saysSoWhenItCannotReadTheChangeStreamName() {
    String theirs = launchByHand(Map.of());
    assertThat(adopt(theirs, Map.of()).reason()).contains("changeStreamName: is required");
    assertThat(adopt(theirs, Map.of("changeStreamName", "wrong")).reason())
        .contains("has no checkpoint under the name wrong");

    String generated = sim.cloud().jobs().readersByName().keySet().iterator().next();
    assertThat(adopt(theirs, Map.of("changeStreamName", generated)).type())
        .isEqualTo(EventType.ACCEPTED);
  }

  @Test
  void refusesAJobThatTheSpecDoesNotDescribe() {
    String theirs =
        launchByHand(
            Map.of(
                SourceParameters.NAME, "legacy", SourceParameters.APP_PROFILE, "freshet-metadata"));

    assertThat(adopt(theirs, Map.of()).reason())
        .contains("source.appProfile: the job has \"freshet-metadata\"");
    assertThat(adopt("2027-01-01_00_00_00-1", Map.of()).reason()).contains("not found");
  }

  /** The third column is a field that the refusal names, and the last what a restart must keep. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {sink: log} | {} | sink.type | {sink: log}
          {sink: pubsub, pubSubTopic: orders-changes} | {sink: {type: log}} | sink.type | {sink: pubsub}
          {sink: pubsub, pubSubTopic: orders-changes, pubSubOrdered: true} | {} | sink.ordered | {pubSubOrdered: true}
          {sink: pubsub, pubSubTopic: orders-changes, messageFormat: AVRO, messageEncoding: BINARY} | {} | sink.format | {messageFormat: AVRO, messageEncoding: BINARY}
          {sink: pubsub, pubSubTopic: orders-changes, messageFormat: JSON, stripValues: true} | {sink: {type: pubsub, topic: orders-changes, format: json}} | sink.stripValues | {stripValues: true}
          {sink: pubsub, pubSubTopic: orders-changes, messageFormat: JSON} | {sink: {type: pubsub, topic: orders-changes, format: json, stripValues: true}} | sink.stripValues | {stripValues: null}
          {sink: pubsub, pubSubTopic: orders-changes, messageFormat: JSON, useBase64Values: true} | {sink: {type: pubsub, topic: orders-changes, format: json}} | sink.base64 | {useBase64Values: true}
          {sink: log, bigtableChangeStreamIgnoreGarbageCollection: true} | {sink: {type: log}} | sink.ignoreGarbageCollection | {bigtableChangeStreamIgnoreGarbageCollection: true}
          {sink: log, bigtableChangeStreamIgnoreColumnFamilies: cf} | {sink: {type: log}} | source.ignoreFamilies | {bigtableChangeStreamIgnoreColumnFamilies: cf}
          {sink: log} | {sink: {type: log}, source: {instance: shop, table: orders, ignoreColumns: "cf:n"}} | source.ignoreColumns | {bigtableChangeStreamIgnoreColumns: null}
          {pubSubTopic: orders-changes} | {} | sink.attributes | {messageFormat: JSON, pubSubAttributes: false}
          {bigQueryDataset: shop, writeValuesAsBytes: true, bigQueryChangelogTableName: log} | {sink: {type: bigquery, dataset: shop}} | sink.table | {writeValuesAsBytes: true, bigQueryChangelogTableName: log}
          {gcsOutputDirectory: "gs://demo-project-changes/a"} | {sink: {type: storage, directory: "gs://demo-project-changes/a"}} | sink.every | {outputFileFormat: AVRO, windowDuration: 3600s}
          {pubSubTopic: orders-changes, stripValues: true} | {OWN, parameters: {pubSubTopic: orders-changes}} | parameters.stripValues | {stripValues: true}
          {pubSubTopic: orders-changes} | {OWN, parameters: {pubSubTopic: orders-changes, messageFormat: AVRO}} | parameters.messageFormat | {messageFormat: null}
          {sink: pubsub, pubSubTopic: orders-changes} | {OWN, parameters: {pubSubTopic: orders-changes}} | parameters.sink | {sink: pubsub}
          {bigQueryDataset: shop} | {OWN, parameters: {pubSubTopic: orders-changes}} | parameters.pubSubTopic | {bigQueryDataset: shop, pubSubTopic: null}
          """)
  void aSpecThatWouldChangeTheOutputIsRefusedWithOneThatWouldNot(
      String options, String spec, String field, String kept) {
    String theirs = launchShowing(options);

    Event refusal = adoptUnder(theirs, spec);

    assertThat(refusal.type()).isEqualTo(EventType.REJECTED);
    assertThat(refusal.reason()).contains(field + ": the job has");
    Event answer = adoptUnder(theirs, spec, (String) refusal.details().get(Event.MATCHING));
    assertThat(answer.type()).as(answer.reason()).isEqualTo(EventType.ACCEPTED);
    restart();
    assertThat(jobId()).isNotEqualTo(theirs);
    yaml(kept)
        .forEach(
            (name, value) ->
                assertThat(job().request().parameters().get((String) name))
                    .as("%s", name)
                    .isEqualTo(value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {sink: log, bigtableChangeStreamIgnoreColumnFamilies: " cf, cf,", bigtableChangeStreamIgnoreColumns: "b:y, :x, a:x, cf:z"} | {sink: {type: log}, source: {instance: shop, table: orders, ignoreFamilies: [cf], ignoreColumns: [x, "b:y"]}}
          {sink: pubsub, pubSubTopic: orders-changes, pubSubProjectId: " ", messageFormat: "", messageEncoding: JSON, stripValues: false, gcsOutputDirectory: "", windowDuration: 1h, mode: stream, bigtableChangeStreamCharset: utf8, numWorkers: 3} | {}
          {pubSubTopic: orders-changes, useBase64Values: true, useBase64Rowkeys: true, dlqDirectory: "gs://old/dlq", dlqMaxRetries: 5, appName: BigtableChangeStreamsToPubSub} | {sink: {type: pubsub, topic: projects/demo-project/topics/orders-changes, format: JSON, base64: [values, row-keys], attributes: false}}
          {pubSubTopic: orders-changes, messageFormat: PROTOCOL_BUFFERS, useBase64Values: true} | {sink: {type: pubsub, topic: orders-changes, format: protobuf, attributes: false}}
          {bigQueryDataset: shop, bigQueryChangelogTableName: orders_changelog, bigQueryChangelogTableFieldsToIgnore: "TIEBREAKER, is_gc", bigQueryChangelogTablePartitionGranularity: day, bigQueryChangelogTablePartitionExpirationMs: 2592000000} | {sink: {type: bigquery, dataset: shop, omit: [is_gc, tiebreaker], partitionBy: day, partitionExpiry: 30d}}
          {gcsOutputDirectory: "gs://demo-project-changes/a", windowDuration: 60m, schemaOutputFormat: BIGTABLE_ROW, outputShardsCount: 0, appName: BigtableChangeStreamsToGcs, bigtableChangeStreamMetadataTableTableId: unread} | {sink: {type: storage, directory: "gs://demo-project-changes/a/", format: avro-rows, every: 1h}}
          {pubSubTopic: orders-changes, messageEncoding: JSON, dlqDirectory: "", dlqRetryMinutes: 10, bigtableReadChangeStreamTimeoutMs: 15000} | {OWN, parameters: {pubSubTopic: orders-changes, messageFormat: JSON, pubSubProjectId: demo-project, stripValues: false}}
          """)
  void aJobIsAdoptedUnderAnySpellingOfWhatItDoes(String options, String spec) {
    Event answer = adoptUnder(launchShowing(options), spec);

    assertThat(answer.type()).as(answer.reason()).isEqualTo(EventType.ACCEPTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {outputTable: t} | name no topic
          {pubSubTopic: orders-changes, appName: LatestChanges} | it runs LatestChanges
          {pubSubTopic: orders-changes, bigtableChangeStreamCharset: ISO-8859-1} | must be UTF-8
          {gcsOutputDirectory: "gs://demo-project-changes/YYYY/"} | fills in with a date
          {gcsOutputDirectory: "gs://demo-project-changes/", outputFilenamePrefix: ""} | outputFilenamePrefix
          """)
  void aJobThatNoSinkDescribesNeedsATemplate(String options, String why) {
    assertThat(adoptUnder(launchShowing(options), "{}").reason())
        .contains(why, "describe it with template and parameters");
  }

  /** Its files wait for the watermark, which may move slower than the clock. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{sink: {type: storage, directory: 'gs://demo-project-changes/', format: avro, every: 2h}}",
        "{OWN, parameters: {gcsOutputDirectory: 'gs://demo-project-changes/', windowDuration: 2h}}"
      })
  void aWindowOfGooglesStorageTemplateIsNeverTakenForDeliveredWhileItMayBeOpen(String spec) {
    skip(hours(5));
    String theirs =
        launchShowing("{gcsOutputDirectory: 'gs://demo-project-changes/', windowDuration: 2h}");
    assertThat(adoptUnder(theirs, spec).type()).isEqualTo(EventType.ACCEPTED);
    Duration margin = hours(2).plus(record().spec().recovery().holdTime());
    assertThat(status().deliveredUpTo()).isEqualTo(record().position().minus(margin));
    Instant first = status().deliveredUpTo();

    runUntil(() -> status().deliveredUpTo().isAfter(first.plus(hours(1))));

    assertThat(status().deliveredUpTo()).isBefore(now().minus(margin));
    assertThat(status().good()).isTrue();
    assertSameJobStillRuns(theirs);
  }

  @Test
  void refusesAJobThatAnotherPipelineOwns() {
    deployUntilGood();

    assertThat(adopt(jobId(), Map.of("pipeline", spec("name: other"))).reason())
        .contains("belong to the pipeline orders");
  }

  @Test
  void doctorFindsAJobWithoutStreamingEngine() {
    adopt(launchByHand(Map.of(SourceParameters.NAME, "legacy")), Map.of());
    PipelineChecks doctor = new PipelineChecks(sim.deployment(), sim.ports());
    assertThat(doctor.examine(record())).singleElement().asString().contains("Streaming Engine");

    restart();
    assertThat(doctor.examine(record())).isEmpty();
  }

  private void restart() {
    control("restart");
    runUntil(EventType.RESTARTED);
  }

  /** {@code OWN} stands for a template in place of the sink. */
  private Event adoptUnder(String jobId, String... sections) {
    String own = "sink: null, template: '" + DemoProject.NEXT_TEMPLATE + "'";
    String[] more =
        Stream.of(sections).map(text -> text.replace("OWN", own)).toArray(String[]::new);
    return adopt(jobId, Map.of("pipeline", spec(more)));
  }

  private Event adopt(String jobId, Map<String, ?> more) {
    Map<String, Object> request =
        new HashMap<>(Map.of("action", "adopt", "jobId", jobId, "pipeline", spec()));
    request.putAll(more);
    return send(Json.write(request));
  }

  /** As pipeline options, so that the job may show what Freshet's template would not take. */
  private String launchShowing(String options) {
    return launch(
        Map.of(SourceParameters.NAME, "legacy"),
        yaml(options).entrySet().stream()
            .map(option -> option.getKey() + "=" + Objects.toString(option.getValue(), ""))
            .toList());
  }

  private String launchByHand(Map<String, String> more) {
    return launch(more, List.of("sink=pubsub", "pubSubTopic=orders-changes"));
  }

  private String launch(Map<String, String> more, List<String> options) {
    Map<String, String> parameters =
        new HashMap<>(
            Map.of(
                SourceParameters.INSTANCE,
                "shop",
                SourceParameters.TABLE,
                "orders",
                SourceParameters.APP_PROFILE,
                "freshet-read"));
    parameters.putAll(more);
    var environment =
        new LaunchEnvironment(1, 10, List.of("use_runner_v2"), options, Map.of(), Map.of());
    String id =
        dataflow
            .launch(
                DemoProject.LOCATION,
                new LaunchRequest(
                    "orders-to-pubsub",
                    sim.services().templates().load(DemoProject.TEMPLATE),
                    parameters,
                    environment))
            .orElseThrow()
            .getId();
    run(hours(1));
    return id;
  }
}
