package dev.freshet.sandbox.dataflow;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.services.dataflow.model.Job;
import com.google.api.services.dataflow.model.JobMetrics;
import com.google.api.services.dataflow.model.LaunchFlexTemplateResponse;
import com.google.api.services.dataflow.model.ListJobMessagesResponse;
import com.google.api.services.dataflow.model.ListJobsResponse;
import com.google.api.services.dataflow.model.MetricStructuredName;
import com.google.api.services.dataflow.model.MetricUpdate;
import dev.freshet.model.dataflow.Autoscaler.Bounds;
import dev.freshet.sandbox.transport.Json;
import dev.freshet.sandbox.transport.RestCall;
import dev.freshet.sandbox.transport.Route;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Dataflow's v1b3 REST API. */
public record DataflowRest(Dataflow dataflow, Templates templates) {
  private static final String LOCATION =
      "/v1b3/(?<resource>projects/(?<project>[^/]+)/locations/(?<region>[^/]+)";
  private static final String JOB = LOCATION + "/jobs/(?<job>[^/]+))";
  private static final int MAX_LAUNCH_BYTES = 1 << 20;

  public List<Route> routes() {
    return List.of(
        Route.json(
            "POST",
            LOCATION + ")/flexTemplates:launch",
            "dataflow",
            "flexTemplates.launch",
            this::launch),
        Route.json("GET", LOCATION + ")/jobs", "dataflow", "jobs.list", this::list),
        Route.json("GET", JOB, "dataflow", "jobs.get", this::get),
        Route.json("PUT", JOB, "dataflow", "jobs.update", this::update),
        Route.json("GET", JOB + "/metrics", "dataflow", "jobs.getMetrics", this::counters),
        Route.json("GET", JOB + "/messages", "dataflow", "messages.list", this::messages));
  }

  private LaunchFlexTemplateResponse launch(RestCall call) {
    if (call.body().size() > MAX_LAUNCH_BYTES) {
      throw invalid("A launch request can be at most 1 MB.");
    }
    JsonNode body = call.json();
    JsonNode specPath = body.at("/launchParameter/containerSpecGcsPath");
    if (specPath.isTextual()) {
      // Dataflow reads the spec with the caller's rights.
      call.caller()
          .called(
              "storage",
              "objects.get",
              specPath.asText().replaceFirst("^gs://([^/]+)/", "b/$1/o/"));
    }
    Optional<Job> job = dataflow.launch(location(call), LaunchJson.request(body, templates));
    return new LaunchFlexTemplateResponse().setJob(job.orElse(null));
  }

  private Job get(RestCall call) {
    return dataflow.get(
        location(call), call.path("job"), call.choice("view", "JOB_VIEW_", Dataflow.View.SUMMARY));
  }

  private ListJobsResponse list(RestCall call) {
    return dataflow.list(
        location(call),
        call.choice("filter", "", Dataflow.Filter.ALL),
        call.query("name"),
        pageSize(call),
        call.query("pageToken"));
  }

  /**
   * Only the pipeline's own counters. Dataflow gives each twice: as committed, and as tentative.
   */
  private JobMetrics counters(RestCall call) {
    dataflow.get(location(call), call.path("job"), Dataflow.View.SUMMARY);
    return new JobMetrics()
        .setMetrics(
            dataflow
                .facts(call.path("job"))
                .progress()
                .map(Progress::counters)
                .orElse(Map.of())
                .entrySet()
                .stream()
                .flatMap(
                    counter ->
                        Stream.of(
                                Map.of("namespace", "freshet"),
                                Map.of("namespace", "freshet", "tentative", "true"))
                            .map(
                                context ->
                                    new MetricUpdate()
                                        .setName(
                                            new MetricStructuredName()
                                                .setOrigin("user")
                                                .setName(counter.getKey())
                                                .setContext(context))
                                        .setScalar(counter.getValue())))
                .toList());
  }

  private ListJobMessagesResponse messages(RestCall call) {
    return dataflow.messages(
        location(call),
        call.path("job"),
        call.choice("minimumImportance", "JOB_MESSAGE_", Importance.DEBUG),
        call.time("startTime").orElse(Instant.MIN),
        call.time("endTime").orElse(Instant.MAX),
        pageSize(call),
        call.query("pageToken"));
  }

  private Job update(RestCall call) {
    JsonNode job = ApiModel.check(call.json(), Job.class);
    String mask = call.query("updateMask");
    String requested = job.path("requestedState").asText();
    if (!mask.isEmpty()) {
      if (!requested.isEmpty()) {
        throw invalid("update_mask and requested_state cannot be set together.");
      }
      dataflow.update(location(call), call.path("job"), masked(mask, job));
    } else {
      switch (requested) {
        case "JOB_STATE_CANCELLED" ->
            dataflow.cancel(
                location(call), call.path("job"), job.at("/labels/force_cancel_job").asBoolean());
        case "JOB_STATE_DRAINED" -> dataflow.drain(location(call), call.path("job"));
        // With no mask only the requested state is read, so this changes nothing.
        case "" -> dataflow.get(location(call), call.path("job"), Dataflow.View.SUMMARY);
        default -> throw invalid("A job cannot be asked to enter " + requested + ".");
      }
    }
    // Dataflow has been seen to answer a stop with only this, even for a streaming job. Its answer
    // to an update is not documented, so a client may rely on no more.
    return new Job().setType("JOB_TYPE_BATCH");
  }

  /** A field that is in the mask and not in the body goes back to its default. */
  private static RuntimeUpdate masked(String mask, JsonNode job) {
    JsonNode params = job.path("runtimeUpdatableParams");
    OptionalInt min = OptionalInt.empty();
    OptionalInt max = OptionalInt.empty();
    OptionalDouble hint = OptionalDouble.empty();
    for (String path : mask.split(",")) {
      switch (Json.camelCase(path)) {
        case "runtimeUpdatableParams.minNumWorkers" ->
            min = OptionalInt.of((int) number(params, "minNumWorkers", Bounds.DEFAULT.min()));
        case "runtimeUpdatableParams.maxNumWorkers" ->
            max = OptionalInt.of((int) number(params, "maxNumWorkers", Bounds.DEFAULT.max()));
        case "runtimeUpdatableParams.workerUtilizationHint" ->
            hint =
                OptionalDouble.of(number(params, "workerUtilizationHint", Bounds.DEFAULT.hint()));
        default -> throw invalid("Unsupported path in update_mask: " + path);
      }
    }
    return new RuntimeUpdate(min, max, hint);
  }

  private static double number(JsonNode params, String name, double unset) {
    JsonNode value = params.path(name);
    return value.isMissingNode() ? unset : Json.number(value);
  }

  private static int pageSize(RestCall call) {
    return (int) Math.min(Integer.MAX_VALUE, call.number("pageSize").orElse(0));
  }

  private static Location location(RestCall call) {
    return new Location(call.path("project"), call.path("region"));
  }
}
