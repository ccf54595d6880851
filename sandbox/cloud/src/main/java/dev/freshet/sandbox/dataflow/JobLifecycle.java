package dev.freshet.sandbox.dataflow;

import static dev.freshet.sandbox.rpc.ServiceException.failedPrecondition;
import static java.util.Objects.requireNonNull;

import dev.freshet.sandbox.dataflow.Progress.Phase;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One job's life.
 *
 * <pre>
 * QUEUED      waits, then runs the launcher      to PENDING, FAILED or CANCELLING
 * PENDING     waits                              to RUNNING
 * RUNNING     follows its execution              to DRAINING, CANCELLING, DONE or FAILED
 * DRAINING    follows its execution              to DRAINED, CANCELLING or FAILED
 * CANCELLING  kills its execution, then waits    to CANCELLED
 * </pre>
 *
 * <p>A replacement's launcher only builds the graph, and a validation then goes from QUEUED to
 * DONE. A real one stays PENDING until the job that it replaces has drained and ended UPDATED.
 */
final class JobLifecycle {
  /** What all jobs share. */
  record Context(
      DataflowSettings settings,
      DataflowFaults faults,
      JobRunner runner,
      Consumer<JobFacts> onError) {}

  final String id;
  final Location location;
  final LaunchRequest request;
  final Map<String, String> options;
  final Instant createTime;
  final Workers workers;
  final JobMessages messages = new JobMessages();

  private final Context context;
  private final Optional<Replacement> replacement;
  private @Nullable String successor;
  private JobState state = JobState.QUEUED;
  private Instant stateTime;
  private Instant launcherStart;
  private boolean started;
  private boolean forced;
  private String failure = "";
  private @Nullable Execution execution;
  private @Nullable Progress progress;

  JobLifecycle(
      Context context,
      String id,
      Location location,
      LaunchRequest request,
      Optional<JobLifecycle> replaced,
      Instant now) {
    this.context = context;
    this.id = id;
    this.location = location;
    this.request = request;
    this.options = JobViews.options(request, location);
    this.createTime = now;
    this.stateTime = now;
    this.launcherStart = now;
    this.workers = new Workers(context.settings(), context.faults(), request.environment());
    this.replacement = replaced.map(old -> new Replacement(old, this));
  }

  JobState state() {
    return state;
  }

  Instant stateTime() {
    return stateTime;
  }

  boolean isReplaceable() {
    return !request.isBatch() && (state == JobState.RUNNING || state == JobState.DRAINING);
  }

  Optional<String> replaces() {
    return replacement.map(attempt -> attempt.old.id);
  }

  /** The job that is taking over from this one, or has. */
  Optional<String> successor() {
    return Optional.ofNullable(successor);
  }

  Set<String> steps() {
    return requireNonNull(execution).steps();
  }

  JobLaunch launch(boolean graphOnly) {
    Map<String, String> parameters =
        replacement.map(Replacement::parameters).orElse(request.parameters());
    return new JobLaunch(id, location.project(), request.template().image(), parameters, graphOnly);
  }

  /** Why the job failed, if it did so before it ever ran. */
  Optional<String> launchFailure() {
    return state == JobState.FAILED && !started ? Optional.of(failure) : Optional.empty();
  }

  JobFacts facts() {
    return new JobFacts(
        id,
        location,
        request,
        state,
        stateTime,
        createTime,
        started,
        Optional.ofNullable(progress),
        state.isTerminal() ? 0 : workers.working(),
        workers.cpu(),
        workers.inForce(),
        workers.updates());
  }

  void advance(Instant now) {
    switch (state) {
      case QUEUED -> advanceLaunch(now);
      case PENDING -> advancePending(now);
      case RUNNING, DRAINING -> follow(now);
      case CANCELLING -> advanceCancel(now);
      case DONE, FAILED, CANCELLED, DRAINED, UPDATED -> {}
    }
  }

  void update(Instant now, RuntimeUpdate update) {
    requireStreaming("updated in flight");
    if (state != JobState.RUNNING) {
      throw failedPrecondition(
          "Job "
              + id
              + " is in state JOB_STATE_"
              + state
              + "; only a running job can be updated in flight.");
    }
    workers.update(now, update);
    messages.add(
        now,
        Importance.BASIC,
        "Updating the job's runtime parameters: " + workers.lastSent().orElseThrow());
  }

  void cancel(Instant now, boolean force) {
    requireActive("cancel", " in state " + state);
    if (state == JobState.PENDING
        || (state == JobState.QUEUED && context.faults().has(Quirk.CANCEL_REFUSED_WHILE_QUEUED))) {
      throw failedPrecondition(
          "Job is not yet ready for canceling. Please retry in a few minutes.");
    }
    if (force) {
      if (state != JobState.CANCELLING
          || now.isBefore(stateTime.plus(context.settings().forceCancelAfter()))) {
        throw failedPrecondition(
            "A cancel can be forced only "
                + context.settings().forceCancelAfter().toSeconds()
                + " s after a regular cancel.");
      }
      forced = true;
    }
    if (state != JobState.CANCELLING) {
      enter(JobState.CANCELLING, now);
    }
    advanceCancel(now);
  }

  void drain(Instant now) {
    requireActive("drain", "");
    requireStreaming("drained");
    if (state == JobState.QUEUED || state == JobState.PENDING) {
      throw failedPrecondition("Job is not yet ready for draining. Please retry in a few minutes.");
    }
    if (state == JobState.RUNNING && execution != null) {
      execution.drain();
      enter(JobState.DRAINING, now);
    }
  }

  void fail(Instant now, String reason) {
    requireActive("fail", "");
    failure = reason;
    end(JobState.FAILED, now);
    logError(now, Importance.ERROR, reason);
  }

  private void advanceLaunch(Instant now) {
    if (execution == null) {
      if (context.faults().holdLaunches
          || now.isBefore(createTime.plus(context.settings().queued()))) {
        return;
      }
      Optional<String> refused =
          LaunchFailures.take(request, replacement.isPresent(), context.faults());
      if (refused.isPresent()) {
        fail(now, refused.get());
        return;
      }
      launcherStart = now;
      execution = start(request.update());
    }
    Progress launch = execution.progress();
    if (launch.phase() == Phase.LAUNCH_FAILED) {
      progress = launch;
      fail(now, LaunchFailures.LAUNCHER_THREW);
    } else if (launch.phase() == Phase.LAUNCHING) {
      if (now.isAfter(launcherStart.plus(context.settings().launchTimeout()))) {
        fail(now, "Timeout in polling result file.");
      }
    } else if (replacement.isPresent()) {
      checkGraph(now, replacement.get(), execution.steps());
    } else {
      record(launch);
      enter(JobState.PENDING, now);
    }
  }

  private Execution start(boolean graphOnly) {
    Execution begun = context.runner().start(launch(graphOnly));
    begun.limitRate(0);
    return begun;
  }

  private void checkGraph(Instant now, Replacement attempt, Set<String> steps) {
    Optional<String> objection = attempt.objection(steps, context.faults());
    if (objection.isPresent()) {
      fail(now, objection.get());
    } else if (request.validatesGraph()) {
      messages.add(
          now,
          Importance.BASIC,
          "Workflow job: "
              + id
              + " succeeded validation. Marking graph_validate_only job as Done.");
      end(JobState.DONE, now);
    } else {
      execution = null;
      attempt.old.successor = id;
      requireNonNull(attempt.old.execution).drain();
      enter(JobState.PENDING, now);
    }
  }

  /** The new execution starts only when the old one has ended, so there are never two readers. */
  private void awaitHandover(Instant now, Replacement attempt) {
    // Jobs advance newest first, and the old one may have drained since it last did.
    attempt.old.advance(now);
    if (attempt.old.state == JobState.UPDATED) {
      workers.inherit(
          attempt.old.workers,
          context.faults().has(Quirk.REPLACEMENT_MAX_WORKERS_WINS)
              && request.environment().maxWorkers() > 0);
      execution = start(false);
    } else if (!attempt.old.isReplaceable()) {
      fail(now, Replacement.nothingToReplace(request.jobName()));
    } else if (now.isAfter(stateTime.plus(context.settings().launchTimeout()))) {
      fail(
          now, attempt.refusal("It is stuck, and the sandbox replaces only a job that can drain."));
    }
  }

  private void advancePending(Instant now) {
    if (execution == null) {
      awaitHandover(now, replacement.orElseThrow());
      launcherStart = now;
    }
    Instant due =
        Collections.max(List.of(stateTime.plus(context.settings().pending()), launcherStart));
    if (execution != null && !now.isBefore(due)) {
      started = true;
      workers.start(due);
      enter(JobState.RUNNING, due);
      follow(now);
    }
  }

  /** Calls off the drain if the job that was to replace this one has ended first. */
  private void release(String nextId) {
    if (nextId.equals(successor) && state != JobState.UPDATED) {
      successor = null;
      if (state == JobState.RUNNING) {
        requireNonNull(execution).keepReading();
      }
    }
  }

  private void follow(Instant now) {
    if (execution == null) {
      return;
    }
    Progress latest = execution.progress();
    record(latest);
    switch (latest.phase()) {
      case LAUNCHING, RUNNING -> workers.advance(now, latest, execution);
      case DRAINED -> {
        if (state != JobState.DRAINING || !context.faults().hangDrains) {
          end(successor == null ? JobState.DRAINED : JobState.UPDATED, now);
        }
      }
      case DONE -> end(state == JobState.DRAINING ? JobState.DRAINED : JobState.DONE, now);
      case LAUNCH_FAILED, FAILED, KILLED -> fail(now, "Workflow failed.");
    }
  }

  private void advanceCancel(Instant now) {
    if (context.faults().hangCancels && !forced) {
      return;
    }
    if (execution != null) {
      execution.kill();
    }
    if (!now.isBefore(stateTime.plus(context.settings().cancelling()))) {
      end(JobState.CANCELLED, now);
    }
  }

  private void record(Progress latest) {
    progress = latest;
    Importance level =
        context.faults().has(Quirk.WORKER_ERRORS_ARE_WARNINGS)
            ? Importance.WARNING
            : Importance.ERROR;
    String prefix =
        context.faults().has(Quirk.WORKER_ERRORS_HAVE_NO_PREFIX)
            ? ""
            : "Error message from worker: generic::unknown: ";
    for (WorkerError error : latest.errors()) {
      logError(error.time(), level, prefix + error.text());
    }
  }

  private void logError(Instant time, Importance level, String text) {
    messages.add(time, level, text);
    if (level == Importance.ERROR) {
      context.onError().accept(facts());
    }
  }

  private void end(JobState last, Instant now) {
    if (execution != null) {
      execution.kill();
      execution = null;
    }
    replacement.ifPresent(attempt -> attempt.old.release(id));
    enter(last, now);
  }

  private void enter(JobState next, Instant time) {
    state = next;
    stateTime = time;
    messages.add(time, Importance.DETAILED, "The job is now JOB_STATE_" + next + ".");
  }

  private void requireStreaming(String operation) {
    if (request.isBatch()) {
      throw failedPrecondition("Job " + id + " is a batch job, which cannot be " + operation + ".");
    }
  }

  private void requireActive(String operation, String detail) {
    if (state.isTerminal()) {
      throw failedPrecondition(
          "Cannot perform operation '"
              + operation
              + "' on Job: "
              + id
              + ". Job has terminated"
              + detail
              + ".");
    }
  }
}
