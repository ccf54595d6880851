package dev.freshet.rollout;

import dev.freshet.cloud.Job;
import dev.freshet.cloud.JobState;
import dev.freshet.decision.Decision;
import dev.freshet.decision.Observation;
import dev.freshet.decision.Reading;
import dev.freshet.decision.Sighting;
import dev.freshet.input.Durations;
import dev.freshet.launch.Launches;
import dev.freshet.spec.Bounds;
import dev.freshet.state.Attempt;
import dev.freshet.state.Concern;
import dev.freshet.state.EventType;
import dev.freshet.state.News;
import dev.freshet.state.Phase;
import dev.freshet.state.Pin;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.Replacement;
import dev.freshet.state.Version;
import dev.freshet.time.Times;
import java.time.Instant;
import java.util.Optional;

/**
 * Dataflow's own update: validate the new graph, then replace. The old job runs on through any
 * failure.
 */
public final class Replacing {
  private final Launches launches;

  public Replacing(Launches launches) {
    this.launches = launches;
  }

  public Decision begin(PipelineRecord record, Phase.Active job, Observation seen) {
    return launch(record, job, seen, false, record.wishes().version());
  }

  /** Follows the pending job. Its taking over shows as the old job ending UPDATED. */
  public static PipelineRecord follow(
      PipelineRecord record, Phase.Active job, Replacement pending, Observation seen) {
    boolean outdated =
        !pending.validated()
            && Change.between(pending.version(), record.wishes().version()).needsNewJob();
    Optional<Sighting> found = Reading.seen(seen.launched());
    boolean lost =
        seen.rulesOutLaunch()
            && Times.passed(
                record.spec().timeouts().lease(), pending.attempt().savedAt(), seen.now());
    if (outdated || lost) {
      return record.with(job.withReplacement(Optional.empty()));
    }
    if (found.isEmpty()) {
      return record;
    }
    Sighting sighting = found.get();
    if (sighting.state().hasEnded() && (pending.validated() || sighting.state() != JobState.DONE)) {
      return refuse(record, job, pending, sighting.ending(), seen.now());
    }
    PipelineRecord next =
        record.with(job.withReplacement(Optional.of(pending.found(sighting.id()))));
    return Times.passed(record.spec().timeouts().launch(), pending.attempt().savedAt(), seen.now())
            && !sighting.state().hasEnded()
        ? next.escalate(
            Concern.SLOW_LAUNCH,
            "Job %s of the upgrade is still %s after %s; cancel it to give the upgrade up."
                .formatted(
                    sighting.id(),
                    sighting.state(),
                    Durations.between(pending.attempt().savedAt(), seen.now())),
            seen.now())
        : next;
  }

  /** Empty while validation runs, since the old job may then still be scaled. */
  public Optional<Decision> decide(
      PipelineRecord record, Phase.Active job, Replacement pending, Observation seen) {
    if (pending.validated()) {
      return Optional.of(
          Decision.hold(record, "Dataflow is replacing job %s.".formatted(job.jobId())));
    }
    return Reading.seen(seen.launched())
        .filter(validation -> validation.state() == JobState.DONE)
        .map(unused -> launch(record, job, seen, true, pending.version()));
  }

  /** Gives the upgrade up, and does not try its spec again until asked. */
  public static PipelineRecord refuse(
      PipelineRecord record, Phase.Active job, Replacement pending, String why, Instant now) {
    boolean stillWanted =
        !Change.between(pending.version(), record.wishes().version()).needsNewJob();
    String undone =
        stillWanted
            ? ", without the changes to "
                + Change.between(record.feed().applied(), record.wishes().version()).fields()
            : "";
    String reason =
        "The %s failed: %s, so job %s runs on untouched%s; fix the spec, or deploy it with upgrade: drain."
            .formatted(
                pending.validated() ? "replacement" : "validation of the new graph",
                why,
                job.jobId(),
                undone);
    return record
        .with(job.withReplacement(Optional.empty()))
        .with(stillWanted ? record.wishes().revertedTo(record.feed().applied()) : record.wishes())
        .clear(Concern.SLOW_LAUNCH)
        .announce(News.of(EventType.REJECTED, reason), now);
  }

  private Decision launch(
      PipelineRecord record,
      Phase.Active job,
      Observation seen,
      boolean validated,
      Version version) {
    Instant now = seen.now();
    Replacement next = new Replacement(validated, version, Attempt.of(record.nextId(now), now));
    Launches.From from =
        new Launches.From(record.feed().reader().name().orElseThrow(), job.origin().start(), true);
    Job old = Reading.seen(seen.job().sighting()).orElseThrow().job();
    Bounds bounds =
        record
            .wishes()
            .pinAt(now)
            .map(Pin::bounds)
            .orElse(job.sizing().bounds().within(record.spec().workers().limits()));
    String reason =
        validated
            ? "The new graph passed validation, so Dataflow is asked to replace job %s."
                .formatted(job.jobId())
            : Change.between(record.feed().applied(), version).explain() + ".";
    return Decision.act(
        record.with(job.withReplacement(Optional.of(next))),
        News.of(EventType.UPGRADING, reason),
        now,
        launches.replacement(next, old, from, bounds));
  }
}
