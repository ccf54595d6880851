package dev.freshet.sandbox;

import static dev.freshet.sandbox.project.DemoProject.PROJECT;
import static dev.freshet.sandbox.project.DemoProject.REGION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.dataflow.Dataflow;
import com.google.api.services.dataflow.model.ContainerSpec;
import com.google.api.services.dataflow.model.FlexTemplateRuntimeEnvironment;
import com.google.api.services.dataflow.model.Job;
import com.google.api.services.dataflow.model.JobMessage;
import com.google.api.services.dataflow.model.LaunchFlexTemplateParameter;
import com.google.api.services.dataflow.model.LaunchFlexTemplateRequest;
import com.google.api.services.dataflow.model.RuntimeUpdatableParams;
import com.google.protobuf.ByteString;
import dev.freshet.sandbox.dataflow.DataflowFaults;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.Progress.Phase;
import dev.freshet.sandbox.dataflow.Quirk;
import dev.freshet.sandbox.dataflow.WorkerError;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.transport.CallLog;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DataflowTest extends ServedCloud {
  private static final String BOUNDS =
      "runtime_updatable_params.min_num_workers,runtimeUpdatableParams.maxNumWorkers";

  private Dataflow.Projects.Locations api;

  @BeforeEach
  void connect() {
    api =
        new Dataflow.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), null)
            .setRootUrl(endpoints.restUrl())
            .setApplicationName("test")
            .build()
            .projects()
            .locations();
  }

  @Test
  void aLaunchIsQueuedThenPendingThenRunningBeforeItsWorkersAreUp() throws IOException {
    Job queued = launch(request());
    assertThat(queued.getCurrentState()).isEqualTo("JOB_STATE_QUEUED");
    assertThat(queued.getType()).isNull();
    passMinutes(1);
    assertThat(state(queued.getId())).isEqualTo("JOB_STATE_PENDING");
    refused(400, "not yet ready for canceling", () -> stop(queued.getId(), "CANCELLED"));
    refused(400, "only a running job", () -> setBounds(queued.getId(), 1, 2));
    passMinutes(1);
    assertThat(state(queued.getId())).isEqualTo("JOB_STATE_RUNNING");
    assertThat(executions.get(0).rate).isZero();
    passMinutes(3);
    assertThat(executions.get(0).rate).isEqualTo(40);

    assertThat(get(queued.getId(), "SUMMARY").getLabels()).isNull();
    Job described = get(queued.getId(), "DESCRIPTION");
    assertThat(described.getLabels()).containsExactly(Map.entry("team", "data"));
    assertThat(described.getEnvironment().getSdkPipelineOptions())
        .extracting("options")
        .extracting("table")
        .isEqualTo("orders");
    assertThat(described.getJobMetadata().getSdkVersion().getVersion()).isEqualTo("2.73.0");
    assertThat(calls.calls())
        .contains(
            new CallLog.Call(
                "user",
                "storage",
                "objects.get",
                "b/demo-project-freshet/o/templates/freshet.json"));
  }

  @Test
  void refusesWhatDataflowRefusesAtLaunch() throws IOException {
    refused(400, "JobName invalid", () -> launch(request().setJobName("Orders")));
    refused(400, "table: Missing", () -> launch(request().setParameters(Map.of())));
    refused(400, "table: Unmatched", () -> launch(request().setParameters(Map.of("table", "A"))));
    refused(
        400,
        "x: Unrecognized",
        () -> launch(request().setParameters(Map.of("table", "a", "x", "y"))));
    refused(403, "failed to load", () -> launch(request().setContainerSpecGcsPath("gs://no/such")));
    refused(
        400,
        "Invalid label",
        () ->
            launch(
                request()
                    .setEnvironment(environment().setAdditionalUserLabels(Map.of("at", "10:00")))));
    refused(
        400,
        "maxWorkers",
        () -> launch(request().setEnvironment(environment().setMaxWorkers(1001))));
    refused(
        400,
        "minWorkers",
        () -> launch(request().setEnvironment(environment().set("minWorkers", 2))));
    refused(404, "RUNNING OR DRAINING", () -> launch(request().setUpdate(true)));
    var validation =
        new LaunchFlexTemplateRequest().setLaunchParameter(request()).setValidateOnly(true);
    assertThat(api.flexTemplates().launch(PROJECT, REGION, validation).execute().getJob()).isNull();
    assertThat(services.dataflow().jobs()).isEmpty();

    launch(request());
    refused(409, "already an active job", () -> launch(request()));
  }

  @Test
  void aSpecWithTheKeysOfGooglesBuildLaunchesFromItsFileAndNotInline() throws IOException {
    String stored = services.storage().get(DemoProject.TEMPLATE).content().toStringUtf8();
    var spec = GsonFactory.getDefaultInstance().fromString(stored, ContainerSpec.class);
    spec.getMetadata().set("googleReleased", true);
    services
        .storage()
        .put(
            DemoProject.TEMPLATE,
            ByteString.copyFromUtf8(GsonFactory.getDefaultInstance().toString(spec)));

    refused(
        400,
        "Unknown name \"googleReleased\" at 'launchParameter.containerSpec.metadata'",
        () -> launch(request().setContainerSpecGcsPath(null).setContainerSpec(spec)));
    assertThat(launch(request()).getId()).isNotEmpty();
  }

  @Test
  void everyBodyIsHeldToTheClientsModel() throws IOException {
    refused(
        400,
        "Unknown name \"diskType\"",
        () -> launch(request().setEnvironment(environment().set("diskType", "pd-ssd"))));
    refused(
        400,
        "Invalid value at 'launchParameter.environment.disk_size_gb'",
        () -> launch(request().setEnvironment(environment().set("disk_size_gb", "large"))));
    refused(
        400,
        "Invalid value",
        () ->
            launch(
                request()
                    .setEnvironment(
                        environment().set("additional_pipeline_options", Map.of("a", "b")))));
    String id = launch(request().setJobName(null).set("job_name", "orders")).getId();
    assertThat(get(id, "SUMMARY").getName()).isEqualTo("orders");

    Job misspelt = bounds(1, 2);
    misspelt.getRuntimeUpdatableParams().set("maxWorkers", 3);
    refused(
        400,
        "Unknown name \"maxWorkers\"",
        () -> api.jobs().update(PROJECT, REGION, id, misspelt).setUpdateMask(BOUNDS).execute());
    refused(
        400,
        "Unknown name \"state\"",
        () ->
            api.jobs()
                .update(PROJECT, REGION, id, new Job().set("state", "JOB_STATE_DRAINED"))
                .execute());
  }

  @Test
  void anInlineSpecIsCheckedLikeAStoredOne() throws IOException {
    String stored = services.storage().get(DemoProject.TEMPLATE).content().toStringUtf8();
    var inline =
        request()
            .setContainerSpec(
                GsonFactory.getDefaultInstance().fromString(stored, ContainerSpec.class));
    refused(400, "exactly one", () -> launch(inline));
    inline.setContainerSpecGcsPath(null);
    refused(400, "table: Unmatched", () -> launch(inline.setParameters(Map.of("table", "A"))));
    assertThat(launch(inline.setParameters(Map.of("table", "a"))).getId()).isNotEmpty();
  }

  @Test
  void theTemplateAddsRunnerV2Itself() throws IOException {
    String id =
        launch(request().setEnvironment(environment().setAdditionalExperiments(null))).getId();
    passMinutes(10);
    var job = api.jobs().get(PROJECT, REGION, id).setView("JOB_VIEW_DESCRIPTION").execute();
    assertThat(job.getCurrentState()).isEqualTo("JOB_STATE_RUNNING");
    assertThat(job.getEnvironment().getExperiments()).contains("use_runner_v2");
  }

  @Test
  void launchesFailLate() throws IOException {
    failsWith(
        "Template launch failed",
        launch(
            request()
                .setEnvironment(
                    environment().setAdditionalExperiments(List.of("disable_runner_v2")))));
    services.dataflow().faults().failNextLaunches(1, "No capacity");
    failsWith("No capacity", launch(request()));
    onStart = execution -> execution.phase = Phase.LAUNCH_FAILED;
    failsWith("Template launch failed", launch(request()));
    onStart = execution -> execution.phase = Phase.LAUNCHING;
    failsWith("Timeout in polling result file", launch(request()));
    assertThat(executions).hasSize(2).allMatch(execution -> execution.killed);
  }

  @Test
  void boundsNeedAMaskAndApplyLate() throws IOException {
    String id = run("orders");
    passMinutes(3);
    api.jobs().update(PROJECT, REGION, id, bounds(5, 8)).execute();
    assertThat(services.dataflow().jobs().get(0).updates()).isEmpty();
    refused(400, "min_num_workers <= max", () -> setBounds(id, 9, 8));
    refused(
        400,
        "together",
        () ->
            api.jobs()
                .update(PROJECT, REGION, id, bounds(5, 8).setRequestedState("JOB_STATE_DRAINED"))
                .setUpdateMask(BOUNDS)
                .execute());

    setBounds(id, 5, 8);
    assertThat(get(id, "DESCRIPTION").getRuntimeUpdatableParams().getMinNumWorkers()).isEqualTo(5);
    passMinutes(3);
    assertThat(executions.get(0).rate).isEqualTo(40);
    passMinutes(1);
    assertThat(executions.get(0).rate).isEqualTo(100);
  }

  @Test
  void aDrainWaitsForTheJobAndACancelWins() throws IOException {
    String drained = run("one");
    String stuck = run("two");
    stop(drained, "DRAINED");
    stop(stuck, "DRAINED");
    assertThat(executions).allMatch(execution -> execution.draining);
    executions.get(0).phase = Phase.DRAINED;
    passMinutes(60);
    assertThat(state(drained)).isEqualTo("JOB_STATE_DRAINED");
    assertThat(state(stuck)).isEqualTo("JOB_STATE_DRAINING");
    stop(stuck, "CANCELLED");
    passMinutes(2);
    assertThat(state(stuck)).isEqualTo("JOB_STATE_CANCELLED");
    assertThat(executions).allMatch(execution -> execution.killed);
    refused(400, "Job has terminated", () -> stop(stuck, "CANCELLED"));

    now = now.plus(Duration.ofDays(31));
    services.advance();
    refused(404, "could not be found", () -> state(stuck));
  }

  @Test
  void aHungDrainEndsWithItsFaultOrByACancel() throws IOException {
    services.dataflow().faults().hangDrains(true);
    String patient = run("one");
    String cancelled = run("two");
    stop(patient, "DRAINED");
    stop(cancelled, "DRAINED");
    executions.forEach(execution -> execution.phase = Phase.DRAINED);
    passMinutes(5);
    stop(cancelled, "CANCELLED");
    passMinutes(2);
    assertThat(state(patient)).isEqualTo("JOB_STATE_DRAINING");
    assertThat(state(cancelled)).isEqualTo("JOB_STATE_CANCELLED");
    services.dataflow().faults().hangDrains(false);
    passMinutes(1);
    assertThat(state(patient)).isEqualTo("JOB_STATE_DRAINED");
  }

  @Test
  void faultsThatAreTakenBackLeaveALaunchAlone() throws IOException {
    DataflowFaults faults = services.dataflow().faults();
    faults.useUpJobQuota(true);
    refused(429, "is running 25 jobs", () -> launch(request()));
    faults.useUpJobQuota(false);
    faults.failNextLaunches(2, "Never met.");
    faults.withdraw("Never met.");
    String id = launch(request()).getId();
    passMinutes(2);
    assertThat(state(id)).isEqualTo("JOB_STATE_RUNNING");
  }

  @Test
  void aUsurperHoldsTheNameOfTheJobThatItEnded() throws IOException {
    JobFacts old = services.dataflow().facts(run("orders"));
    services.dataflow().usurp(old, "Ousted.", old.request());
    assertThat(state(old.id())).isEqualTo("JOB_STATE_FAILED");
    refused(409, "already an active job", () -> launch(request().setJobName("orders")));
  }

  @Test
  void aHungCancelEndsOnlyByForce() throws IOException {
    String id = run("orders");
    services.dataflow().faults().hangCancels(true);
    stop(id, "CANCELLED");
    var force =
        api.jobs()
            .update(
                PROJECT,
                REGION,
                id,
                new Job()
                    .setRequestedState("JOB_STATE_CANCELLED")
                    .setLabels(Map.of("force_cancel_job", "true")));
    refused(400, "forced only", force::execute);
    passMinutes(30);
    assertThat(state(id)).isEqualTo("JOB_STATE_CANCELLING");
    force.execute();
    assertThat(state(id)).isEqualTo("JOB_STATE_CANCELLED");
  }

  @Test
  void workerErrorsAreListedOldestFirstWhileTheJobStaysRunning() throws IOException {
    String id = run("orders");
    for (int i = 1; i <= 3; i++) {
      executions.get(0).errors.add(new WorkerError(now.plusSeconds(i), "boom " + i));
    }
    Instant second = now.plusSeconds(2);
    passMinutes(1);
    var list =
        api.jobs()
            .messages()
            .list(PROJECT, REGION, id)
            .setMinimumImportance("JOB_MESSAGE_ERROR")
            .setStartTime(second.toString())
            .setPageSize(1);
    var first = list.execute();
    var last = list.setPageToken(first.getNextPageToken()).execute();
    assertThat(first.getJobMessages().get(0).getMessageText())
        .startsWith("Error message from worker: ")
        .endsWith("boom 2");
    assertThat(last.getJobMessages().get(0).getMessageText()).endsWith("boom 3");
    assertThat(last.getNextPageToken()).isNull();
    assertThat(state(id)).isEqualTo("JOB_STATE_RUNNING");
  }

  @Test
  void quirksChangeWhatAQueuedJobShows() throws IOException {
    String other = run("orders-two");
    services.dataflow().faults().holdLaunches(true);
    String id = launch(request()).getId();
    assertThat(listed("ACTIVE")).containsExactly(id);
    play(Quirk.LIST_LAGS);
    assertThat(listed("ALL")).isEmpty();
    passMinutes(60);
    assertThat(listed("ALL")).containsExactly(id);
    play(Quirk.ACTIVE_OMITS_QUEUED);
    assertThat(listed("ACTIVE")).isEmpty();
    play(Quirk.NAME_MATCHES_PREFIX);
    assertThat(listed("ALL")).containsExactly(id, other);
    play(Quirk.NAME_MATCHES_PREFIX, Quirk.SMALL_PAGES);
    assertThat(listed("ALL")).containsExactly(id);
    assertThat(get(id, "DESCRIPTION").getLabels()).isNotEmpty();
    play(
        Quirk.LABELS_HIDDEN_WHILE_QUEUED,
        Quirk.CANCEL_REFUSED_WHILE_QUEUED,
        Quirk.LAUNCH_REPLY_WITHOUT_STATE);
    assertThat(get(id, "DESCRIPTION").getLabels()).isNull();
    refused(400, "not yet ready", () -> stop(id, "CANCELLED"));
    assertThat(launch(request().setJobName("third")).getCurrentState()).isNull();
  }

  @Test
  void quirksHideBoundsErrorsAndTheDescriptionOfAFailedLaunch() throws IOException {
    play(
        Quirk.GET_OMITS_RUNTIME_PARAMS,
        Quirk.WORKER_ERRORS_ARE_WARNINGS,
        Quirk.DESCRIPTION_REFUSED_AFTER_FAILED_LAUNCH);
    String id = run("orders");
    setBounds(id, 2, 3);
    executions.get(0).errors.add(new WorkerError(now, "boom"));
    services.dataflow().faults().failNextLaunches(1, "No capacity");
    String failed = run("other");

    assertThat(get(id, "DESCRIPTION").getRuntimeUpdatableParams()).isNull();
    var warnings =
        api.jobs().messages().list(PROJECT, REGION, id).setMinimumImportance("JOB_MESSAGE_WARNING");
    assertThat(warnings.execute().getJobMessages())
        .map(JobMessage::getMessageImportance)
        .containsExactly("JOB_MESSAGE_WARNING");
    refused(400, "No capacity", () -> get(failed, "DESCRIPTION"));
  }

  private void play(Quirk... quirks) {
    services.dataflow().faults().setQuirks(Set.of(quirks));
  }

  private List<String> listed(String filter) throws IOException {
    List<Job> jobs =
        api.jobs().list(PROJECT, REGION).setName("orders").setFilter(filter).execute().getJobs();
    return jobs == null ? List.of() : jobs.stream().map(Job::getId).toList();
  }

  private void failsWith(String message, Job job) throws IOException {
    passMinutes(15);
    assertThat(state(job.getId())).isEqualTo("JOB_STATE_FAILED");
    assertThat(
            api.jobs()
                .messages()
                .list(PROJECT, REGION, job.getId())
                .setMinimumImportance("JOB_MESSAGE_ERROR")
                .execute()
                .getJobMessages())
        .map(JobMessage::getMessageText)
        .singleElement()
        .asString()
        .contains(message);
    refused(400, message, () -> get(job.getId(), "ALL"));
  }

  @Test
  void aReplacementAsGcloudSendsItLinksTheTwoJobs() throws IOException {
    String old = run("orders");
    var update =
        request()
            .setUpdate(true)
            .setEnvironment(new FlexTemplateRuntimeEnvironment().setEnableStreamingEngine(false));
    onStart = execution -> execution.steps = Set.of("Renamed");
    String unmapped = launch(update).getId();
    passMinutes(2);
    assertThat(state(unmapped)).isEqualTo("JOB_STATE_FAILED");

    String next = launch(update.setTransformNameMappings(Map.of("Read", "Renamed"))).getId();
    passMinutes(2);
    assertThat(state(old)).isEqualTo("JOB_STATE_RUNNING");
    executions.get(0).phase = Phase.DRAINED;
    passMinutes(3);
    assertThat(get(old, "SUMMARY"))
        .extracting("currentState", "replacedByJobId")
        .containsExactly("JOB_STATE_UPDATED", next);
    assertThat(get(next, "SUMMARY"))
        .extracting("currentState", "replaceJobId")
        .containsExactly("JOB_STATE_RUNNING", old);
  }

  private static FlexTemplateRuntimeEnvironment environment() {
    return new FlexTemplateRuntimeEnvironment()
        .setNumWorkers(2)
        .setMaxWorkers(10)
        .setAdditionalExperiments(List.of("use_runner_v2"))
        .setAdditionalUserLabels(Map.of("team", "data"));
  }

  private static LaunchFlexTemplateParameter request() {
    return new LaunchFlexTemplateParameter()
        .setJobName("orders")
        .setContainerSpecGcsPath(DemoProject.TEMPLATE)
        .setParameters(Map.of("table", "orders"))
        .setEnvironment(environment());
  }

  private static Job bounds(int min, int max) {
    return new Job()
        .setRuntimeUpdatableParams(
            new RuntimeUpdatableParams().setMinNumWorkers(min).setMaxNumWorkers(max));
  }

  private Job launch(LaunchFlexTemplateParameter parameter) throws IOException {
    return api.flexTemplates()
        .launch(PROJECT, REGION, new LaunchFlexTemplateRequest().setLaunchParameter(parameter))
        .execute()
        .getJob();
  }

  private Job get(String id, String view) throws IOException {
    return api.jobs().get(PROJECT, REGION, id).setView("JOB_VIEW_" + view).execute();
  }

  private String state(String id) throws IOException {
    return get(id, "SUMMARY").getCurrentState();
  }

  private void setBounds(String id, int min, int max) throws IOException {
    api.jobs().update(PROJECT, REGION, id, bounds(min, max)).setUpdateMask(BOUNDS).execute();
  }

  private void stop(String id, String state) throws IOException {
    api.jobs()
        .update(PROJECT, REGION, id, new Job().setRequestedState("JOB_STATE_" + state))
        .execute();
  }

  private static void refused(int status, String message, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            GoogleJsonResponseException.class,
            e -> {
              assertThat(e.getStatusCode()).isEqualTo(status);
              assertThat(e.getDetails().getMessage()).contains(message);
            });
  }
}
