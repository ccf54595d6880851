package dev.freshet.simulation.faults;

import dev.freshet.api.event.EventType;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.simulation.faults.Violation.Invariant;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every drain and cancel needs a request or a real fault behind it. */
record GoodJobStays(Truth truth) {
  private static final Set<String> STOPPING_ACTIONS =
      Set.of("suspend", "delete", "restart", "rollback");

  /** Far more than an observer needs: the sink's hold time, and the delay of its metrics. */
  private static final int HEALTHY_TICKS_END_A_TRIAL = 20;

  void checkStop(Subject subject, JobFacts job, Instant began) {
    if (job.state().isTerminal()
        || job.state() == JobState.DRAINING
        || job.state() == JobState.CANCELLING
        || job.request().validatesGraph()
        || isStray(subject, job)) {
      return;
    }
    Launch launch = subject.launchOf(job);
    if (subject.custody.isOffLimits(launch, began)) {
      throw new Violation(
          Invariant.GOOD_JOB_STAYS,
          subject.name,
          "job " + job.id() + " was stopped, though it is a person's");
    }
    // A stop is sent until it takes effect, even if its cause has passed, since a call may land
    // late.
    if (subject.stopsSent.add(job.id())
        && !wasAskedToStop(subject, launch)
        && !followsStopByHand(subject, job)
        && !isFaulty(subject, job)
        && !maySleep(subject, job)) {
      throw new Violation(
          Invariant.GOOD_JOB_STAYS,
          subject.name,
          "job " + job.id() + " was stopped, though nobody asked and nothing was wrong with it");
    }
  }

  /** Whatever has become of the record, a job that Freshet once took for its own is no stray. */
  void checkStray(Subject subject, JobFacts job) {
    if (!job.updates().isEmpty()
        && subject.launchOf(job).sized
        && truth.predecessor(job).isEmpty()
        && subject.forgotten
        && truth.isPlainlyHealthy(subject, job)) {
      throw new Violation(
          Invariant.GOOD_JOB_STAYS,
          subject.name,
          "the good job " + job.id() + " was cancelled as a stray");
    }
  }

  /** A trial ends with a stretch of health, whether or not the operator says so. */
  void afterStep(Subject subject, List<JobFacts> active, boolean operatorCouldLook) {
    for (JobFacts job : active) {
      Launch launch = subject.launchOf(job);
      if (subject.needsRestating || launch.toldToStop || subject.custody.isPersons(launch)) {
        launch.healthyTicks = 0;
        continue;
      }
      if (active.size() > 1 || !truth.isPlainlyHealthy(subject, job)) {
        launch.healthyTicks = 0;
      } else if (operatorCouldLook && ++launch.healthyTicks == 1) {
        launch.healthyFrom = Truth.watermark(job).orElseThrow();
      } else if (launch.healthyTicks == HEALTHY_TICKS_END_A_TRIAL) {
        subject.versions.prove(launch);
        launch.healthyTicks = 0;
        if (launch.sized && launch.decidedAt.isAfter(subject.wentBackAt) && !subject.forgotten) {
          subject.surelyConfirmed = launch.healthyFrom;
        }
      }
    }
  }

  /**
   * A stop in the console suspends the pipeline. Dataflow replaces only a running job, so that stop
   * came after any replacement was asked for, and holds for the job that took over too.
   */
  private boolean followsStopByHand(Subject subject, JobFacts job) {
    return truth
        .predecessor(job)
        .filter(old -> subject.stoppedByHand.contains(old.id()))
        .isPresent();
  }

  private static boolean wasAskedToStop(Subject subject, Launch launch) {
    return launch.adoptedSuspended
        || subject
            .everyRequest()
            .anyMatch(
                sent ->
                    sent.was(EventType.ACCEPTED)
                        && !sent.answeredAt.isBefore(launch.decidedAt)
                        && (STOPPING_ACTIONS.contains(sent.action)
                            || sent.variant
                                .filter(spec -> !spec.build().equals(launch.build))
                                .isPresent()));
  }

  /** Only a job of a version that has proved good, which has read or was woken to be deleted. */
  private boolean maySleep(Subject subject, JobFacts job) {
    Launch launch = subject.launchOf(job);
    return Truth.maySleep(subject, job, launch.decidedAt)
        && (truth.hasRead(job) || subject.newest("delete").isPresent())
        && subject.launches.values().stream()
            .anyMatch(other -> other.proven && other.build.equals(launch.build));
  }

  /** No restart cures a sink, so its errors count only against a version on trial. */
  private boolean isFaulty(Subject subject, JobFacts job) {
    return truth.needsRestart(subject, job)
        || (subject.launchOf(job).onTrial && truth.sinkThrew(job));
  }

  /** A launch that outlasted its lease, or a replacement for a job that has had to go. */
  private boolean isStray(Subject subject, JobFacts job) {
    Launch launch = subject.launchOf(job);
    Optional<JobFacts> predecessor = truth.predecessor(job);
    if (predecessor.filter(old -> subject.launchOf(old) == launch).isPresent()) {
      return isStray(subject, predecessor.get())
          || (!job.started() && isLost(subject, predecessor.get(), job));
    }
    if (launch.sized) {
      return false;
    }
    return truth.landedLate(job, launch)
        || (launch.replaces
            && (wasAskedToStop(subject, launch)
                || predecessor.map(old -> isLost(subject, old, job)).orElse(true)));
  }

  private boolean isLost(Subject subject, JobFacts old, JobFacts replacement) {
    return subject.stoppedByHand.contains(old.id())
        || isFaulty(subject, old)
        || (old.state() != JobState.RUNNING && !truth.tookOver(replacement, old));
  }
}
