package dev.freshet.demo;

import dev.freshet.sandbox.dataflow.Dataflow;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobLaunch;
import dev.freshet.sandbox.dataflow.LaunchRequest;
import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;

/** Incidents that strike active jobs. Each gives their names. */
record JobIncidents(Dataflow dataflow, StateTable state, Endings endings) {
  List<String> fail(Scope scope) {
    List<JobFacts> jobs = active(scope, job -> true);
    jobs.forEach(job -> dataflow.fail(job.location(), job.id(), Incidents.CAUSE));
    return jobs.stream().map(JobFacts::name).toList();
  }

  List<String> usurp(Scope scope) {
    List<JobFacts> jobs = active(scope, job -> job.started() && !job.request().isBatch());
    for (JobFacts job : jobs) {
      String id = dataflow.usurp(job, Incidents.CAUSE, byHand(job.request())).getId();
      endings.add(
          () -> {
            // A cancel is refused while a job starts, and an adopted job is the user's to keep.
            if (!dataflow.facts(id).state().isTerminal() && !state.manages(id)) {
              dataflow.fail(job.location(), id, "The incident was cleared.");
            }
          });
    }
    return jobs.stream().map(JobFacts::name).toList();
  }

  /** The same pipeline as a person would launch it: from now, and without Freshet's labels. */
  private static LaunchRequest byHand(LaunchRequest launch) {
    Map<String, String> parameters = new HashMap<>(launch.parameters());
    parameters.remove("bigtableChangeStreamResume");
    parameters.put(
        "bigtableChangeStreamStartTimestamp",
        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    parameters.put(JobLaunch.STREAM_NAME, "by-hand-" + UUID.randomUUID());

    return new LaunchRequest(
        launch.jobName(), launch.template(), parameters, launch.environment().withoutLabels());
  }

  private List<JobFacts> active(Scope scope, Predicate<JobFacts> wanted) {
    List<JobFacts> jobs =
        dataflow.jobs().stream()
            .filter(job -> !job.state().isTerminal() && scope.covers(job.request().parameters()))
            .filter(wanted)
            .toList();
    if (jobs.isEmpty()) {
      throw ServiceException.failedPrecondition("No such job is active. Deploy a pipeline first.");
    }
    return jobs;
  }
}
