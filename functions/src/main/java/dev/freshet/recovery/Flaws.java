package dev.freshet.recovery;

import com.google.common.collect.Comparators;
import dev.freshet.cloud.Checkpoint;
import dev.freshet.cloud.Job;
import dev.freshet.cloud.JobState;
import dev.freshet.decision.Answer;
import dev.freshet.decision.Observation;
import dev.freshet.decision.Reading;
import dev.freshet.state.Health;
import dev.freshet.state.Phase;
import dev.freshet.time.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
  public static boolean isUnchecked(Health health) {
    return health
        .candidate()
        .filter(candidate -> candidate.seenAt().isAfter(health.unbrokenAt()))
        .isPresent();
  }

  /** Makes a call or three, and throws if Bigtable gives no clear answer. */
  public static boolean stayedOn(Probe probe, Phase.Active job, boolean seemsOff) {
    Instant unbrokenAt = job.health().unbrokenAt();
    // A replacement starts after its predecessor's last check, and answers for the time between.
    Instant earliest = Comparators.min(job.origin().start(), unbrokenAt);
    Instant lastCheck =
        Comparators.max(unbrokenAt.minus(probe.slack()), earliest).truncatedTo(ChronoUnit.MILLIS);
    if (probe.mayHaveExpired(lastCheck)) {
      return !seemsOff || !(probe.ask(probe.recent()) instanceof Answer.Unreadable);
    }
    Answer answer = probe.ask(lastCheck);
    if (answer instanceof Answer.Unreadable && !seemsOff) {
      throw Probe.unclear(lastCheck);
    }
    return answer instanceof Answer.Accepted;
  }

  /** Expects the job as it was before this pass's checkpoint was noted. */
  public static Phase.Active follow(Phase.Active job, Job seenJob, Observation seen) {
    Optional<Boolean> stayedOn = seen.job().stayedOn().ifKnown();
    if (stayedOn.equals(Optional.of(false))) {
      return job.with(job.health().flawed(Health.Flaw.STREAM_INTERRUPTED));
    }
    Health health = stayedOn.isPresent() ? job.health().unbroken(seen.now()) : job.health();
    boolean twice =
        health.flaw().isEmpty()
            && Reading.seen(seen.job().checkpoint())
                .flatMap(Checkpoint::initializedAt)
                .filter(at -> isSecondRun(job, seenJob, at))
                .isPresent();
    return job.with(twice ? health.flawed(Health.Flaw.INITIALIZED_TWICE) : health);
  }

  static String describe(Health.Flaw flaw) {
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
