package dev.freshet.stories.requests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.text.Json;
import dev.freshet.operator.checks.PipelineChecks;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.ports.Resources;
import dev.freshet.sandbox.dataflow.LaunchEnvironment;
import dev.freshet.sandbox.dataflow.LaunchRequest;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.storage.Storage;
import dev.freshet.stories.Scenario;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which file a job is launched from. */
class TemplateTest extends Scenario {
  private static final String COPIES = "gs://demo-project-freshet/template-copies/";
  private static final String GOOGLES = "gs://demo-project-freshet/flex/Change_Streams_to_PubSub";
  private static final String ON_GOOGLES =
      "{sink: null, template: '" + GOOGLES + "', parameters: {pubSubTopic: orders-changes}}";

  private final Storage storage = sim.services().storage();

  @Test
  void aRestartRunsWhatWasDeployedThoughTheFileHasChanged() {
    deployUntilGood();
    String image = job().request().template().image();
    List<Resources.Listed> copies = copies();
    overwriteTheOriginal();

    restart();

    assertThat(job().request().template().image()).isEqualTo(image);
    assertThat(copies()).hasSize(1).isEqualTo(copies);
  }

  /** As for a pipeline that release 0.1.0 deployed. */
  @Test
  void aMissingCopyIsWrittenFromTheStateTable() {
    deployUntilGood();
    String copy = copies().get(0).path();
    ByteString deployed = storage.get(DemoProject.TEMPLATE).content();
    delete(copy);
    overwriteTheOriginal();

    restart();

    assertThat(storage.get(copy).content()).isEqualTo(deployed);
    assertThat(job().request().template().image()).endsWith(":sandbox");
  }

  @Test
  void aCopyThatSomeoneElseWroteIsNeverLaunched() {
    deployUntilGood();
    String copy = copies().get(0).path();
    storage.put(copy, storage.get(DemoProject.NEXT_TEMPLATE).content());
    restart();

    overwriteTheOriginal();
    control("restart");
    assertThat(runUntil(EventType.LAUNCH_FAILED).reason()).contains(copy, "delete it");

    delete(copy);
    runUntil(EventType.RESTARTED);
    assertThat(launched())
        .hasSize(3)
        .allMatch(job -> job.request().template().image().endsWith(":sandbox"));
    assertNothingLost();
  }

  @Test
  void aCopyThatAppearsWhileItIsBeingWrittenIsCheckedToo() {
    deployUntilGood();
    String copy = copies().get(0).path();
    delete(copy);
    once(
        "createObject",
        create -> {
          storage.put(copy, storage.get(DemoProject.NEXT_TEMPLATE).content());
          return create.get();
        });

    restart();

    assertThat(storage.get(copy).content())
        .isEqualTo(storage.get(DemoProject.NEXT_TEMPLATE).content());
    assertThat(job().request().template().image()).endsWith(":sandbox");
  }

  @Test
  void whoeverMayNotWriteACopyLaunchesFromTheUnchangedFile() {
    failAll("createObject", CloudException.Status.PERMISSION_DENIED);

    deployUntilGood();

    assertThat(copies()).isEmpty();
  }

  @Test
  void aDryRunAndTheDoctorWriteNothing() {
    assertThat(
            send(Json.write(Map.of("action", "deploy", "dryRun", true, "pipeline", spec()))).type())
        .isEqualTo(EventType.PLANNED);
    assertThat(copies()).isEmpty();

    deployUntilGood();
    delete(copies().get(0).path());
    assertThat(new PipelineChecks(sim.deployment(), sim.ports()).examine(record())).isEmpty();
    assertThat(copies()).isEmpty();
  }

  @Test
  void aSpecAsGooglesBuildWritesItDeploys() {
    writeGooglesSpec();

    deployUntilGood(ON_GOOGLES);

    assertNothingLost();
  }

  @Test
  void aJobOfSuchASpecIsAdoptedAndRestarted() {
    writeGooglesSpec();
    Map<String, String> parameters =
        Map.of(
            SourceParameters.INSTANCE,
            "shop",
            SourceParameters.TABLE,
            "orders",
            SourceParameters.APP_PROFILE,
            "freshet-read",
            SourceParameters.NAME,
            "legacy",
            "pubSubTopic",
            "orders-changes");
    String theirs =
        dataflow
            .launch(
                DemoProject.LOCATION,
                new LaunchRequest(
                    NAME,
                    sim.services().templates().load(GOOGLES),
                    parameters,
                    LaunchEnvironment.EMPTY))
            .orElseThrow()
            .getId();
    run(hours(1));

    assertThat(
            send(Json.write(
                    Map.of("action", "adopt", "jobId", theirs, "pipeline", spec(ON_GOOGLES))))
                .type())
        .isEqualTo(EventType.ACCEPTED);
    runUntilGood();
    restart();

    assertThat(jobId()).isNotEqualTo(theirs);
    assertThat(streamName(job())).isEqualTo("legacy");
    assertThat(resumed(job())).isTrue();
  }

  /** With the keys of the classes that Google's build serializes, and no version of Beam. */
  private void writeGooglesSpec() {
    ObjectNode spec =
        Json.read(
            """
            {"image": "gcr.io/demo-project/change-streams-to-pubsub",
             "metadata": {"name": "To Pub/Sub", "description": "Streams.", "mainClass": "Main",
               "runtimeParameters": {}, "category": {"name": "STREAMING", "order": 2},
               "internalName": "Change_Streams_to_PubSub", "module": "v2", "documentationLink": "",
               "requirements": ["A topic."], "additionalDocumentation": [], "googleReleased": true,
               "preview": false, "udfSupport": false, "flexTemplate": true, "sourceFilePath": "Main.java",
               "hidden": false, "streaming": true, "supportsAtLeastOnce": false, "supportsExactlyOnce": true},
             "sdkInfo": {"language": "JAVA"},
             "defaultEnvironment": {"additionalUserLabels": {"goog-dataflow-provided-template-type": "flex"}}}
            """,
            ObjectNode.class);
    List<String> required =
        List.of(
            "pubSubTopic",
            SourceParameters.INSTANCE,
            SourceParameters.TABLE,
            SourceParameters.APP_PROFILE);
    List<String> optional =
        List.of(
            SourceParameters.PROJECT,
            SourceParameters.METADATA_INSTANCE,
            SourceParameters.METADATA_TABLE,
            SourceParameters.START,
            SourceParameters.NAME,
            SourceParameters.RESUME);
    for (List<String> names : List.of(required, optional)) {
      names.forEach(
          name ->
              spec.withArray("/metadata/parameters")
                  .addObject()
                  .put("name", name)
                  .put("label", name)
                  .put("helpText", name)
                  .put("isOptional", optional.contains(name))
                  .put("paramType", "TEXT")
                  .put("hiddenUi", false));
    }
    storage.put(GOOGLES, ByteString.copyFromUtf8(spec.toPrettyString()));
  }

  private void overwriteTheOriginal() {
    storage.put(DemoProject.TEMPLATE, storage.get(DemoProject.NEXT_TEMPLATE).content());
  }

  private void restart() {
    control("restart");
    runUntil(EventType.RESTARTED);
  }

  private List<Resources.Listed> copies() {
    return sim.ports().resources().list(COPIES);
  }

  private void delete(String path) {
    Storage.StoredObject object = storage.get(path);
    storage.delete(object.bucket(), object.name());
  }
}
