package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.spec.Timeouts;
import dev.freshet.api.text.Durations;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.state.Attempt;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Replacement;
import dev.freshet.operator.state.SeenState;
import dev.freshet.operator.state.Stop;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What needs a person about a job. Each ends with that job. */
final class JobConcerns {
  private JobConcerns() {}

  static List<ToDo> of(PipelineRecord record, Phase.Active job, Instant now) {
    return Stream.of(
            slowLaunch(record, job, now),
            job.replacement().flatMap(pending -> slowReplacement(record, pending, now)),
            job.stop().flatMap(stop -> slowStop(record, job, stop, now)),
            stalled(job, now),
            sinkFails(record, job))
        .flatMap(Optional::stream)
        .toList();
  }

  /** A scan or a comparison that has neither run nor ended for too long. */
  static Optional<String> batchHangs(
      PipelineRecord record,
      String jobName,
      Attempt attempt,
      Optional<SeenState> last,
      Instant now) {
    return last.filter(
            seen ->
                seen.state() != JobState.RUNNING
                    && Times.passed(record.spec().timeouts().launch(), seen.since(), now))
        .map(
            seen ->
                "Job %s (%s) has been %s for %s; check its log and the region's quotas, or force its cancel."
                    .formatted(
                        jobName,
                        attempt.jobId().orElseThrow(),
                        seen.state(),
                        Durations.between(seen.since(), now)));
  }

  private static Optional<ToDo> slowLaunch(PipelineRecord record, Phase.Active job, Instant now) {
    Instant since = job.attempt().savedAt();
    return job.progress().state().isStarting()
            && Times.passed(record.spec().timeouts().launch(), since, now)
        ? Optional.of(
            ToDo.of(
                Concern.SLOW_LAUNCH,
                "Job %s is still %s after %s; check its launcher's log and the region's quotas, or %s."
                    .formatted(
                        job.jobId(),
                        job.progress().state(),
                        Durations.between(since, now),
                        record.desired().keepsJob() ? "cancel it" : "send restart")))
        : Optional.empty();
  }

  private static Optional<ToDo> slowReplacement(
      PipelineRecord record, Replacement pending, Instant now) {
    Instant since = pending.attempt().savedAt();
    return pending
        .state()
        .filter(
            state ->
                !state.hasEnded() && Times.passed(record.spec().timeouts().launch(), since, now))
        .map(
            state ->
                ToDo.of(
                    Concern.SLOW_LAUNCH,
                    "Job %s of the upgrade is still %s after %s; cancel it to give the upgrade up."
                        .formatted(
                            pending.attempt().jobId().orElseThrow(),
                            state,
                            Durations.between(since, now))));
  }

  private static Optional<ToDo> slowStop(
      PipelineRecord record, Phase.Active job, Stop stop, Instant now) {
    Timeouts timeouts = record.spec().timeouts();
    if (stop.cancelledAt().isPresent()) {
      return stop.cancelledAt()
          .filter(since -> Times.passed(timeouts.cancel(), since, now))
          .map(
              since ->
                  ToDo.of(
                      Concern.SLOW_CANCEL,
                      "Job %s has not ended %s after its cancel; force it, which can leave its VMs behind, with: gcloud dataflow jobs cancel %s --force --region=%s%s"
                          .formatted(
                              job.jobId(),
                              Durations.between(since, now),
                              job.jobId(),
                              record.stream().region(),
                              record.observed().project().map(" --project="::concat).orElse(""))));
    }
    // Freshet cancels any other drain that takes too long.
    return stop.by() == Stop.By.PERSON
            && record.desired().isSuspended()
            && Times.passed(timeouts.drain(), stop.since(), now)
        ? Optional.of(
            ToDo.of(
                Concern.SLOW_DRAIN,
                "The drain has not finished in %s, and someone began it by hand; cancel job %s, or resume and Freshet does."
                    .formatted(Durations.format(timeouts.drain()), job.jobId())))
        : Optional.empty();
  }

  private static Optional<ToDo> stalled(Phase.Active job, Instant now) {
    Instant since =
        job.progress().movedAt().or(job.progress()::runningSince).orElse(job.attempt().savedAt());
    return job.evidence()
        .stall()
        .lasting()
        .map(
            kind ->
                switch (kind) {
                  case READER_BLOCKED ->
                      "a reader is blocked though Bigtable would serve it, so check the sink and"
                          + " the workers' network";
                  case READERS_MOVE ->
                      "its readers move, so unless a sink has just come back, check Bigtable's"
                          + " replication";
                })
        .map(
            cause ->
                ToDo.of(
                    Concern.STALLED,
                    "The checkpoint of job %s has stood still for over %s, which a restart would not cure: %s."
                        .formatted(job.jobId(), Durations.between(since, now), cause)));
  }

  /** A version on trial is rolled back for the same evidence, which needs no person. */
  private static Optional<ToDo> sinkFails(PipelineRecord record, Phase.Active job) {
    boolean rollingBack =
        record.stream().isOnTrial()
            || record
                .desired()
                .pendingRestart()
                .filter(restart -> restart.cause() == Cause.ROLLBACK)
                .isPresent();
    return job.evidence()
        .confirmation()
        .lastingSinkError()
        .filter(unused -> !rollingBack)
        .map(
            error ->
                ToDo.of(
                    Concern.SINK_FAILS,
                    "Workers of job %s have kept failing outside the connector (%s), which a restart would not cure; check the sink and the worker account's access to it. This clears once a delivery is confirmed, some %s after the repair."
                        .formatted(
                            job.jobId(),
                            error,
                            Durations.format(
                                record.spec().recovery().holdTime().multipliedBy(2)))));
  }
}
