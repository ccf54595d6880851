package dev.freshet.loop;

import dev.freshet.backfill.Backfilling;
import dev.freshet.decision.Decision;
import dev.freshet.decision.Observation;
import dev.freshet.decision.Reading;
import dev.freshet.launch.Labels;
import dev.freshet.launch.Launches;
import dev.freshet.lifecycle.Removal;
import dev.freshet.lifecycle.Starting;
import dev.freshet.lifecycle.Stopping;
import dev.freshet.lifecycle.Strays;
import dev.freshet.lifecycle.Tracking;
import dev.freshet.lifecycle.Upgrading;
import dev.freshet.lifecycle.Watchdog;
import dev.freshet.recovery.Diagnosis;
import dev.freshet.recovery.RetentionRisk;
import dev.freshet.rollout.Replacing;
import dev.freshet.rollout.Trial;
import dev.freshet.scaling.Sizer;
import dev.freshet.spec.Deployment;
import dev.freshet.state.Concern;
import dev.freshet.state.EventType;
import dev.freshet.state.News;
import dev.freshet.state.Phase;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.Restart;
import java.time.Instant;
import java.util.Optional;

/**
 * The whole decision of one pass, as a pure function. First the record catches up with the facts.
 * Then the policies have their say, in order: stopping, recovery, rollout, scaling.
 */
final class Reconciler {
  record Plan(Decision decision, Optional<Claim> heldBack) {}

  private final Tracking tracking;
  private final Stopping stopping;
  private final Starting starting;
  private final Upgrading upgrading;
  private final Sizer sizer;
  private final Strays strays;
  private final Backfilling backfilling;

  Reconciler(Deployment deployment) {
    Labels labels = new Labels(deployment);
    Launches launches = new Launches(deployment);
    this.tracking = new Tracking(labels);
    this.stopping = new Stopping(deployment);
    this.strays = new Strays(labels);
    this.sizer = new Sizer(deployment);
    this.starting = new Starting(launches, sizer, strays);
    this.upgrading = new Upgrading(stopping, new Replacing(launches));
    this.backfilling = new Backfilling(launches);
  }

  /** Whether the facts moved the record on so far that the last observation no longer fits it. */
  static boolean needsFreshLook(PipelineRecord before, PipelineRecord after) {
    if (after.phase() instanceof Phase.Launching) {
      return false;
    }
    boolean restartTaken =
        before.wishes().pendingRestart().isPresent() && after.wishes().pendingRestart().isEmpty();
    return restartTaken
        || before.phase().getClass() != after.phase().getClass()
        || !before
            .active()
            .map(Phase.Active::jobId)
            .equals(after.active().map(Phase.Active::jobId));
  }

  Plan decide(PipelineRecord before, Observation seen, Leeway leeway) {
    PipelineRecord followed = follow(before, seen);
    if (needsFreshLook(before, followed)) {
      return new Plan(Decision.of(followed), Optional.empty());
    }
    PipelineRecord record =
        followed.phase() instanceof Phase.Deleted ? followed : RetentionRisk.follow(followed, seen);
    Decision decision =
        strays
            .stop(record, seen)
            .then(next -> Removal.forgetRetired(next, seen))
            .then(next -> steer(Removal.takeLastLook(next, seen), seen))
            .then(
                next ->
                    next.phase() instanceof Phase.Deleted
                        ? Decision.of(next)
                        : backfilling.decide(next, seen, leeway.streamsWait()));
    Plan plan = permit(decision, record, leeway, seen.now());
    return new Plan(
        plan.decision().then(next -> Decision.of(Watchdog.check(next, seen))), plan.heldBack());
  }

  /** A decision that may not be carried out is dropped whole, and made afresh by a later pass. */
  private static Plan permit(Decision decision, PipelineRecord facts, Leeway leeway, Instant now) {
    String step = decision.record().outlook().note();
    if (facts.wishes().isFrozen() && !decision.actions().isEmpty()) {
      String advice = "Frozen, so this step is held back: " + step;
      return new Plan(
          Decision.hold(
              facts.raise(Concern.ADVICE, News.of(EventType.ADVISED, advice), now), advice),
          Optional.empty());
    }
    Optional<Claim> claim = leeway.hasQuota() ? Optional.empty() : Claim.of(decision, now);
    return new Plan(
        claim.isPresent()
            ? Decision.hold(facts, "Waiting its turn within Dataflow's quota of calls a minute.")
            : decision.then(next -> Decision.of(next.clear(Concern.ADVICE))),
        claim);
  }

  private PipelineRecord follow(PipelineRecord before, Observation seen) {
    PipelineRecord record = Backfilling.follow(Trial.applyInPlace(before), seen);
    Optional<Restart> restart = record.wishes().pendingRestart();
    if (record.phase() instanceof Phase.Active job) {
      record = tracking.follow(record, job, seen);
    } else if (record.phase() instanceof Phase.Launching launch) {
      record = Tracking.follow(record, launch, seen);
    } else if (record.phase() instanceof Phase.Waiting && restart.isPresent()) {
      record = Starting.applyRestart(record, restart.get(), seen.now());
    }
    return Removal.follow(record, seen.now());
  }

  private Decision steer(PipelineRecord record, Observation seen) {
    if (record.phase() instanceof Phase.Waiting waiting) {
      return starting.decide(record, waiting, seen);
    }
    if (record.phase() instanceof Phase.Active job) {
      return Reading.seen(seen.job().sighting())
              .filter(sighting -> !sighting.state().hasEnded())
              .isPresent()
          ? steer(record, job, seen)
          : Decision.hold(
              record,
              "Job %s or its checkpoint cannot be read, so nothing is changed."
                  .formatted(job.jobId()));
    }
    return record.phase() instanceof Phase.Launching
        ? Decision.hold(record, "Looking for the job of the last launch.")
        : Decision.of(record);
  }

  private Decision steer(PipelineRecord record, Phase.Active job, Observation seen) {
    if (record.wishes().keepsJob()) {
      return Decision.hold(record, "The job is let go once its launch or replacement is over.");
    }
    return stopping
        .decide(record, job, seen.now())
        .or(() -> recover(record, job, seen))
        .or(() -> upgrading.decide(record, job, seen))
        .orElseGet(() -> sizer.decide(record, job, seen));
  }

  private static Optional<Decision> recover(
      PipelineRecord record, Phase.Active job, Observation seen) {
    return Diagnosis.of(job, record.spec().recovery(), seen)
        .map(
            stuck ->
                Stopping.stuck(
                    stuck.blamesVersion()
                        ? Trial.fail(record, stuck.evidence(), seen.now())
                        : record,
                    job,
                    stuck.evidence(),
                    seen.now()));
  }
}
