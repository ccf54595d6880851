package dev.freshet.operator.policy.recovery;

import dev.freshet.api.spec.Recovery;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.decision.StreamCheck;
import dev.freshet.operator.state.Continuity;
import dev.freshet.operator.state.Evidence;
import dev.freshet.operator.state.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Two faults that leave a job looking healthy.
 *
 * <p>Whether Bigtable refuses tokens from before a change stream was switched off and on again is
 * not documented. A job that carried on with them would hide the changes made in between. Start
 * times from before the switch are refused, though, so now and then Bigtable is asked about the
 * time of the last check.
 *
 * <p>A resumed job can run the connector's Initialize step a second time, and then doubles every
 * record (apache/beam#39970). Each run rewrites the {@code version} cell.
 */
public final class Flaws {
  private Flaws() {}

  /**
   * Whether the stream has to be shown unbroken before the present checkpoint can count as
   * delivered.
   */
  public static boolean isUnchecked(Evidence evidence) {
    return evidence
        .confirmation()
        .candidate()
        .filter(candidate -> candidate.seenAt().isAfter(evidence.continuity().unbrokenAt()))
        .isPresent();
  }

  /** Once in each window, and on a clock of its own in case windows stop closing. */
  public static boolean isCheckDue(Phase.Active job, Recovery rule, Instant now) {
    return (isUnchecked(job.evidence()) && Delivery.windowDue(job, rule, now).isPresent())
        || Times.passed(
            rule.holdTime().multipliedBy(3), job.evidence().continuity().unbrokenAt(), now);
  }

  /**
   * Whether the checkpoint could pass the last check by the next tick. Checking then means that the
   * last check is within retention for as long as the position is.
   */
  public static boolean isOvertakingCheck(Phase.Active job) {
    return job.position()
        .plus(Duration.ofMinutes(1))
        .isAfter(job.evidence().continuity().unbrokenAt());
  }

  /**
   * The end of a period that can no longer be checked, and that the job has read past. A job that
   * has not is stuck, and its restart announces the gap.
   */
  public static Optional<Instant> uncheckedUntil(Observation seen) {
    return seen.job().streamCheck().ifKnown().orElse(null) instanceof StreamCheck.Expired expired
        ? Reading.seen(seen.job().checkpoint())
            .filter(checkpoint -> checkpoint.position().isAfter(expired.oldestReadable()))
            .map(unused -> expired.oldestReadable())
        : Optional.empty();
  }

  /** Compares a job as the last pass left it with what this pass has read. */
  public static Continuity check(Phase.Active job, Job seenJob, Observation seen) {
    Continuity last = job.evidence().continuity();
    StreamCheck check = seen.job().streamCheck().ifKnown().orElse(null);
    if (check instanceof StreamCheck.Interrupted) {
      return last.flawed(Continuity.Flaw.STREAM_INTERRUPTED);
    }
    Continuity checked =
        check instanceof StreamCheck.Unbroken || uncheckedUntil(seen).isPresent()
            ? last.unbroken(seen.now(), Reading.seen(seen.retention()))
            : last.unchecked(Reading.seen(seen.retention()));
    boolean twice =
        last.flaw().isEmpty()
            && Reading.seen(seen.job().checkpoint())
                .flatMap(Checkpoint::initializedAt)
                .filter(at -> isSecondRun(job, seenJob, at))
                .isPresent();
    return twice ? checked.flawed(Continuity.Flaw.INITIALIZED_TWICE) : checked;
  }

  static String describe(Continuity.Flaw flaw) {
    return switch (flaw) {
      case STREAM_INTERRUPTED -> "the change stream was switched off and on again under it";
      case INITIALIZED_TWICE ->
          "the connector has initialized a second time, after which it doubles every record";
    };
  }

  private static boolean isSecondRun(Phase.Active job, Job seenJob, Instant initializedAt) {
    if (!job.origin().resumed() || seenJob.state() != JobState.RUNNING) {
      return false;
    }
    // With no earlier sight of the cell, only a run long after the workers came up can be told from
    // the first.
    return job.progress().isFlowing()
        ? job.progress()
            .checkpoint()
            .flatMap(Checkpoint::initializedAt)
            .filter(initializedAt::isAfter)
            .isPresent()
        : Times.passed(Duration.ofMinutes(20), seenJob.stateSince(), initializedAt);
  }
}
