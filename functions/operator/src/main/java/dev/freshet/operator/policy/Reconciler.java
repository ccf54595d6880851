package dev.freshet.operator.policy;

import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Deployment;
import dev.freshet.operator.decision.Decision;
import dev.freshet.operator.decision.FleetShare;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.policy.backfill.Backfilling;
import dev.freshet.operator.policy.backfill.Replays;
import dev.freshet.operator.policy.backfill.ScanOutcomes;
import dev.freshet.operator.policy.backfill.VerifyOutcomes;
import dev.freshet.operator.policy.backfill.Verifying;
import dev.freshet.operator.policy.escalation.Escalations;
import dev.freshet.operator.policy.escalation.Leftovers;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.launch.Launches;
import dev.freshet.operator.policy.lifecycle.Obstacles;
import dev.freshet.operator.policy.lifecycle.Removal;
import dev.freshet.operator.policy.lifecycle.Starting;
import dev.freshet.operator.policy.lifecycle.Stopping;
import dev.freshet.operator.policy.lifecycle.Strays;
import dev.freshet.operator.policy.lifecycle.Tracking;
import dev.freshet.operator.policy.lifecycle.Upgrading;
import dev.freshet.operator.policy.recovery.Lateness;
import dev.freshet.operator.policy.recovery.RetentionRisk;
import dev.freshet.operator.policy.rollout.Rollback;
import dev.freshet.operator.policy.scaling.Sizer;
import dev.freshet.operator.policy.sleep.Sleeping;
import dev.freshet.operator.policy.sleep.Waking;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Obstacle.StepHeldBack;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;
import java.util.Optional;

/**
 * The whole decision of one pass, as a pure function of the record and an observation:
 *
 * <ol>
 *   <li>The record catches up with the facts. This sends nothing, so it happens even when frozen.
 *   <li>The policies decide on those facts. The first that has a step for the stream takes it.
 *   <li>A decision that may not be carried out now is dropped whole, and made afresh later.
 *   <li>Whatever now needs a person is announced.
 * </ol>
 */
public final class Reconciler {
  public record Plan(Decision decision, Optional<Claim> heldBack) {}

  private final String project;
  private final Tracking tracking;
  private final Starting starting;
  private final Upgrading upgrading;
  private final Sizer sizer;
  private final Strays strays;
  private final Backfilling backfilling;
  private final Verifying verifying;

  public Reconciler(Deployment deployment) {
    Labels labels = new Labels(deployment);
    Launches launches = new Launches(deployment);
    this.project = deployment.project();
    this.tracking = new Tracking(labels);
    this.strays = new Strays(labels);
    this.sizer = new Sizer(deployment);
    this.starting = new Starting(launches, sizer, strays);
    this.upgrading = new Upgrading(launches);
    this.backfilling = new Backfilling(launches);
    this.verifying = new Verifying(launches);
  }

  /** Whether the record has moved on so far that the last observation no longer fits it. */
  public static boolean needsFreshLook(PipelineRecord before, PipelineRecord after) {
    if (after.phase() instanceof Phase.Launching) {
      return false;
    }
    boolean restartTaken =
        after.desired().pendingRestart().isEmpty()
            && (before.desired().pendingRestart().isPresent()
                || Rollback.isDue(before) != Rollback.isDue(after));
    boolean wokenEarly =
        before.phase() instanceof Phase.Waiting was
            && after.phase() instanceof Phase.Waiting is
            && is.notBefore().isBefore(was.notBefore());
    return restartTaken
        || wokenEarly
        || before.phase().getClass() != after.phase().getClass()
        || !before
            .active()
            .map(Phase.Active::jobId)
            .equals(after.active().map(Phase.Active::jobId));
  }

  public Plan decide(PipelineRecord before, Observation seen, FleetShare share) {
    PipelineRecord tracked =
        Waking.note(
            before,
            tracking.update(VerifyOutcomes.note(ScanOutcomes.note(before, seen), seen), seen),
            seen.now());
    if (needsFreshLook(before, tracked)) {
      return new Plan(Decision.of(tracked), Optional.empty());
    }
    PipelineRecord facts =
        Obstacles.note(
            Lateness.note(
                RetentionRisk.forecast(
                    strays.noteNamesake(tracked.with(tracked.observed().inProject(project)), seen),
                    seen),
                seen),
            seen);
    Decision decision =
        strays
            .stop(facts, seen)
            .then(record -> Removal.forgetRetired(record, seen))
            .then(record -> Replays.stopOutdated(record, seen))
            .then(record -> unlessBarred(record, steer(record, seen), share))
            .then(
                record ->
                    unlessBarred(
                        record, backfilling.decide(record, seen, share.streamsWait()), share))
            .then(
                record ->
                    unlessBarred(
                        record, verifying.decide(record, seen, share.streamsWait()), share));
    Plan plan = permit(decision, facts, share, seen.now());
    return new Plan(
        plan.decision()
            .then(
                record ->
                    Decision.of(
                        Escalations.announce(Leftovers.note(record, seen.now()), seen.now()))),
        plan.heldBack());
  }

  private Decision steer(PipelineRecord record, Observation seen) {
    if (record.phase() instanceof Phase.Waiting waiting) {
      return starting.decide(Rollback.ifTrialFailed(record, seen), waiting, seen);
    }
    if (record.phase() instanceof Phase.Active job) {
      return steer(record, job, seen);
    }
    return record.phase() instanceof Phase.Launching
        ? Decision.hold(record, "Looking for the job of the last launch.")
        : Decision.of(record);
  }

  private Decision steer(PipelineRecord facts, Phase.Active job, Observation seen) {
    if (Reading.seen(seen.job().sighting()).filter(found -> !found.state().hasEnded()).isEmpty()) {
      return Decision.hold(
          facts,
          "Job %s or its checkpoint cannot be read, so nothing is changed.".formatted(job.jobId()));
    }
    if (facts.desired().keepsJob()) {
      return Decision.hold(facts, "The job is let go once its launch or replacement is over.");
    }
    PipelineRecord record = Rollback.ifTrialFailed(facts, seen);
    return Stopping.decide(record, job, seen)
        .or(() -> upgrading.decide(record, job, seen))
        .or(() -> Sleeping.decide(record, job, seen))
        .orElseGet(() -> Sleeping.explain(sizer.decide(record, job, seen), job, seen.now()));
  }

  private static Decision unlessBarred(PipelineRecord record, Decision step, FleetShare share) {
    return step.launches() && !share.mayLaunch()
        ? Decision.hold(
            record,
            "Nothing is launched until the record is known to hold the newest accepted spec.")
        : step;
  }

  private static Plan permit(
      Decision decision, PipelineRecord facts, FleetShare share, Instant now) {
    if (facts.desired().isFrozen() && !decision.actions().isEmpty()) {
      String advice = "Frozen, so this step is held back: " + decision.record().observed().note();
      PipelineRecord advised =
          facts.observed().has(StepHeldBack.class)
              ? facts
              : facts
                  .with(StepHeldBack.class, Optional.of(new StepHeldBack()))
                  .announce(EventDraft.of(EventType.ADVISED, advice), now);
      return new Plan(Decision.hold(advised, advice), Optional.empty());
    }
    Optional<Claim> claim = share.hasQuota() ? Optional.empty() : Claim.of(decision, now);
    return new Plan(
        claim.isPresent()
            ? Decision.hold(facts, "Waiting its turn within Dataflow's quota of calls a minute.")
            : decision.then(
                record -> Decision.of(record.with(StepHeldBack.class, Optional.empty()))),
        claim);
  }
}
