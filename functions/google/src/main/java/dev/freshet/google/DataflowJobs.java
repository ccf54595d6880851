package dev.freshet.google;

import com.google.api.services.dataflow.Dataflow;
import com.google.api.services.dataflow.model.LaunchFlexTemplateRequest;
import com.google.api.services.dataflow.model.LaunchFlexTemplateResponse;
import com.google.api.services.dataflow.model.ListJobMessagesResponse;
import com.google.api.services.dataflow.model.ListJobsResponse;
import com.google.api.services.dataflow.model.RuntimeUpdatableParams;
import com.google.common.base.Strings;
import dev.freshet.api.spec.Bounds;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobError;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.cloud.JobSummary;
import dev.freshet.operator.cloud.LaunchRequest;
import dev.freshet.operator.ports.Jobs;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Dataflow's REST API. Its client retries nothing, which is right for a launch. */
record DataflowJobs(Clients clients, String project) implements Jobs {
  private static final int PAGE = 500;

  @Override
  public String launch(String templatePath, LaunchRequest request) {
    LaunchFlexTemplateResponse response = send(templatePath, request, false);
    if (response.getJob() == null || response.getJob().getId() == null) {
      throw CloudException.unavailable("Dataflow's reply to the launch names no job");
    }
    return response.getJob().getId();
  }

  @Override
  public void validate(String templatePath, LaunchRequest request) {
    send(templatePath, request, true);
  }

  @Override
  public Optional<Job> get(JobRef job) {
    try {
      return view(job, "JOB_VIEW_DESCRIPTION");
    } catch (CloudException e) {
      // The fuller views can fail for a job that never started.
      if (e.status() == CloudException.Status.FAILED_PRECONDITION) {
        return view(job, "JOB_VIEW_SUMMARY");
      }
      throw e;
    }
  }

  @Override
  public List<JobSummary> named(String region, String name) {
    // ALL, since ACTIVE may leave out queued jobs.
    return DataflowLists.named(region, name, token -> jobsPage(region, "ALL", name, token));
  }

  @Override
  public List<JobSummary> lastEnded(String region) {
    return DataflowLists.lastEnded(region, token -> jobsPage(region, "TERMINATED", "", token));
  }

  @Override
  public void setBounds(JobRef job, Bounds bounds, Optional<Double> utilizationHint) {
    RuntimeUpdatableParams params =
        new RuntimeUpdatableParams().setMinNumWorkers(bounds.min()).setMaxNumWorkers(bounds.max());
    utilizationHint.ifPresent(params::setWorkerUtilizationHint);
    String mask =
        "runtime_updatable_params.min_num_workers,runtime_updatable_params.max_num_workers"
            + (utilizationHint.isPresent()
                ? ",runtime_updatable_params.worker_utilization_hint"
                : "");
    update(job, params, mask);
  }

  @Override
  public void setMaximum(JobRef job, int max) {
    update(
        job,
        new RuntimeUpdatableParams().setMaxNumWorkers(max),
        "runtime_updatable_params.max_num_workers");
  }

  @Override
  public void drain(JobRef job) {
    request(job, JobState.DRAINED);
  }

  @Override
  public void cancel(JobRef job) {
    request(job, JobState.CANCELLED);
  }

  @Override
  public List<JobError> errors(JobRef job, Instant since) {
    return DataflowLists.errors(job, since, token -> errorsPage(job, since, token));
  }

  long counter(JobRef job, String name) {
    return DataflowModel.counter(
        Calls.call(() -> jobs().getMetrics(project, job.region(), job.id()).execute()), name);
  }

  private ListJobsResponse jobsPage(String region, String filter, String name, String token) {
    return Calls.call(
        () ->
            jobs()
                .list(project, region)
                .setFilter(filter)
                .setName(Strings.emptyToNull(name))
                .setPageSize(PAGE)
                .setPageToken(Strings.emptyToNull(token))
                .execute());
  }

  private ListJobMessagesResponse errorsPage(JobRef job, Instant since, String token) {
    return Calls.call(
        () ->
            jobs()
                .messages()
                .list(project, job.region(), job.id())
                .setMinimumImportance("JOB_MESSAGE_WARNING")
                .setStartTime(since.toString())
                .setPageSize(DataflowLists.MOST_ERRORS)
                .setPageToken(Strings.emptyToNull(token))
                .execute());
  }

  private LaunchFlexTemplateResponse send(
      String templatePath, LaunchRequest request, boolean validateOnly) {
    LaunchFlexTemplateRequest body = DataflowModel.launch(templatePath, request, validateOnly);
    return Calls.call(
        () ->
            clients
                .dataflow()
                .projects()
                .locations()
                .flexTemplates()
                .launch(project, request.region(), body)
                .execute());
  }

  private Optional<Job> view(JobRef job, String view) {
    return Calls.ifFound(() -> jobs().get(project, job.region(), job.id()).setView(view).execute())
        .map(found -> DataflowModel.job(job, found));
  }

  private void update(JobRef job, RuntimeUpdatableParams params, String mask) {
    Calls.call(
        () ->
            jobs()
                .update(project, job.region(), job.id(), DataflowModel.update(params))
                .setUpdateMask(mask)
                .execute());
  }

  private void request(JobRef job, JobState state) {
    Calls.call(
        () ->
            jobs().update(project, job.region(), job.id(), DataflowModel.update(state)).execute());
  }

  private Dataflow.Projects.Locations.Jobs jobs() {
    return clients.dataflow().projects().locations().jobs();
  }
}
