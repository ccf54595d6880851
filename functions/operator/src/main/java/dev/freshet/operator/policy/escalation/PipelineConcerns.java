package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.request.Stamp;
import dev.freshet.api.spec.Filters;
import dev.freshet.api.spec.Recovery;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.api.time.Times;
import dev.freshet.operator.policy.recovery.RetentionRisk;
import dev.freshet.operator.policy.sleep.Schedule;
import dev.freshet.operator.state.Blocker;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What needs a person, with or without a job. */
final class PipelineConcerns {
  private PipelineConcerns() {}

  static List<ToDo> of(PipelineRecord record, Instant now) {
    Optional<ToDo> blocked =
        record.phase() instanceof Phase.Waiting waiting
            ? waiting.blocker().map(blocker -> of(record, blocker))
            : Optional.empty();
    Optional<ToDo> failing =
        record.stream()
            .retries()
            .failures()
            .filter(run -> run.count() >= Recovery.ESCALATE_AFTER)
            .map(
                run ->
                    ToDo.of(
                        Concern.STARTS_FAIL,
                        "%d starts in a row have delivered nothing (the last: %s); fix the cause while Freshet keeps trying, or deploy a corrected spec."
                            .formatted(run.count(), run.last())));

    return Stream.of(
            blocked, missedWakeUp(record, now), stoppedByHand(record), failing, atRisk(record, now))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<ToDo> atRisk(PipelineRecord record, Instant now) {
    if (!record.observed().forecast().isAtRisk()
        && !(record.active().isPresent() && RetentionRisk.isImminent(record, now))) {
      return Optional.empty();
    }
    // A new job has no pace yet, so it counts as standing still.
    return RetentionRisk.timeLeft(record, now)
        .or(() -> RetentionRisk.headroom(record, now))
        .map(left -> ToDo.of(Concern.RETENTION_RISK, RetentionRisk.describe(record, left, now)));
  }

  /** The console sends no message, so its suspension has no message's id. */
  private static Optional<ToDo> stoppedByHand(PipelineRecord record) {
    Stamp stamp = record.desired().suspended().stamp();
    return record.desired().isSuspended() && stamp.messageId().isEmpty()
        ? toDo(
            Concern.STOPPED_BY_HAND,
            "Someone stopped the job by hand at %s, so nothing is read; send resume to carry on, or suspend to leave it so."
                .formatted(stamp.time().truncatedTo(ChronoUnit.SECONDS)))
        : Optional.empty();
  }

  private static Optional<ToDo> missedWakeUp(PipelineRecord record, Instant now) {
    Duration target = record.spec().freshness().target();
    return record
        .observed()
        .cycles()
        .wakeDue()
        .filter(
            due ->
                !record.isBehind()
                    && Times.passed(target, record.stream().position().delivered(), now)
                    && Times.passed(Schedule.of(record).margin(), due, now))
        .map(
            due ->
                ToDo.of(
                    Concern.MISSED_WAKE_UP,
                    "The pipeline was to wake at %s, but no job reads yet, so it misses its target of %s. %s"
                        .formatted(due, Durations.format(target), record.observed().note())));
  }

  static Optional<ToDo> of(PipelineRecord record, Obstacle obstacle, Instant now) {
    Optional<String> jobId = record.active().map(Phase.Active::jobId);
    if (obstacle instanceof Obstacle.RefusedReading refused) {
      return toDo(
          Concern.READING_REFUSED,
          "Freshet cannot read what it needs (%s); check that it exists and that the functions' account may read it."
              .formatted(refused.answer()));
    }
    if (obstacle instanceof Obstacle.RefusedCall refused
        && (refused.during().isEmpty() || refused.during().equals(jobId))) {
      return toDo(
          Concern.ACTION_REFUSED,
          "Google Cloud refuses Freshet's %s call (%s); check the functions' account and the spec."
              .formatted(refused.call(), refused.answer()));
    }
    if (obstacle instanceof Obstacle.UnreadableStream unreadable) {
      return toDo(Concern.STREAM_UNREADABLE, describe(record, unreadable));
    }
    if (obstacle instanceof Obstacle.Outdated && !record.isBehind()) {
      return toDo(
          Concern.RECORD_BEHIND,
          "Freshet accepted a deploy or a deletion after this record was saved, so the state table"
              + " was restored; nothing is launched until you deploy the pipeline's present spec,"
              + " or delete it.");
    }
    if (obstacle instanceof Obstacle.RolledBack back) {
      return toDo(
          Concern.ROLLED_BACK,
          "The last deploy was given up at %s (%s), so the earlier spec is in force%s."
              .formatted(
                  back.at().truncatedTo(ChronoUnit.SECONDS),
                  back.why(),
                  // The earlier file may lack filters that the rollback kept.
                  Filters.of(record.spec().source()).withholdsAny()
                      ? ", with any newer filters; deploy a corrected spec, or the earlier one with"
                          + " those filters added, and plan it first to see that it exposes no"
                          + " more"
                      : "; deploy a corrected spec, or the earlier one to settle for it"));
    }
    if (obstacle instanceof Obstacle.DeadLetters letters) {
      return toDo(
          Concern.DEAD_LETTERS,
          "The sink has refused changes since %s, which lie in %d%s file(s) of dead letters; see them with: freshet dead-letters %s"
              .formatted(
                  letters.since().truncatedTo(ChronoUnit.SECONDS),
                  letters.files(),
                  letters.files() < Obstacle.DeadLetters.MOST_COUNTED ? "" : " or more",
                  record.name()));
    }
    if (obstacle instanceof Obstacle.Namesake other) {
      return Optional.of(
          nameTaken(record, other.jobId(), "it runs beside the pipeline's own, so stop it"));
    }
    if (obstacle instanceof Obstacle.JobQuota) {
      return toDo(
          Concern.JOB_QUOTA,
          "The stream's new job cannot start, because the project has used up Dataflow's"
              + " jobs-per-project quota; backfills are making way, but raise the quota or stop"
              + " other jobs.");
    }
    return obstacle instanceof Obstacle.Bottleneck found && jobId.equals(Optional.of(found.jobId()))
        ? bottleneck(record, found, now)
        : Optional.empty();
  }

  private static Optional<ToDo> bottleneck(
      PipelineRecord record, Obstacle.Bottleneck found, Instant now) {
    // A stream that cannot be read looks like one whose sink is down.
    if (record.observed().has(Obstacle.UnreadableStream.class)
        || RetentionRisk.hasExpired(record, now)
        || record.active().flatMap(job -> job.evidence().continuity().flaw()).isPresent()) {
      return Optional.empty();
    }
    String failure =
        record
            .observed()
            .find(Obstacle.FailedReading.class)
            .map(
                failed ->
                    " One of Freshet's own readings fails too (%s), so check Bigtable first."
                        .formatted(failed.answer()))
            .orElse("");
    // One matter under either name, so that a wavering diagnosis calls no one twice.
    return Optional.of(
        new ToDo(
            found.atMaximum() ? Concern.AT_MAXIMUM : Concern.BOTTLENECK,
            Text.of(Concern.BOTTLENECK),
            found.explanation() + failure));
  }

  private static ToDo of(PipelineRecord record, Blocker blocker) {
    if (blocker instanceof Blocker.UnapprovedGap gap) {
      return ToDo.of(
          Concern.GAP_NEEDS_APPROVAL,
          "Bigtable refuses the position %s and serves nothing before %s, so a restart would leave a gap from %s to at least %s; send restart to accept it."
              .formatted(
                  record.stream().position().delivered(),
                  gap.oldestReadable(),
                  gap.from(),
                  gap.to()));
    }
    if (blocker instanceof Blocker.RecordBehind behind) {
      return ToDo.of(
          Concern.RECORD_BEHIND,
          "Freshet launched job %s after this record was saved, so the state table was lost or restored; nothing is changed until you deploy the pipeline's present spec, which takes that job back."
              .formatted(behind.jobId()));
    }
    return nameTaken(
        record,
        ((Blocker.NameTaken) blocker).jobId(),
        record.phase().streamName().isEmpty()
            ? "stop it, or take it over with adopt"
            : "stop it, or delete the pipeline and then adopt that job");
  }

  /** Its owner may replace the job, and advice about the old one cannot be followed. */
  private static ToDo nameTaken(PipelineRecord record, String jobId, String advice) {
    return new ToDo(
        Concern.NAME_TAKEN,
        Text.of(Concern.NAME_TAKEN) + " " + jobId,
        "Job %s has the name %s and is not Freshet's; %s."
            .formatted(jobId, record.stream().jobName(), advice));
  }

  private static String describe(PipelineRecord record, Obstacle.UnreadableStream unreadable) {
    String table = record.spec().source().tableName().path();
    return unreadable
        .answer()
        .map(
            answer ->
                "Bigtable refuses to read %s even from a recent time (%s), so the cause is not retention and nothing is skipped; unless the stream was switched on within the last minute, check the app profile and Freshet's access."
                    .formatted(table, answer))
        .orElse(
            "Table %s is gone or its change stream is off, so nothing can be read; enable the stream again, and Freshet restarts and announces the gap."
                .formatted(table));
  }

  private static Optional<ToDo> toDo(Concern concern, String text) {
    return Optional.of(ToDo.of(concern, text));
  }
}
