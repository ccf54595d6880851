package dev.freshet.sandbox.jobs.memory;

import dev.freshet.sandbox.dataflow.JobLaunch;
import dev.freshet.sandbox.dataflow.Progress;
import dev.freshet.sandbox.dataflow.Progress.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A job that verifies a copy. It only takes its time: no copy is modelled, so a story writes the
 * report.
 */
final class InMemoryVerification extends ModelledBatch {
  private static final Duration LENGTH = Duration.ofMinutes(3);

  private Duration worked = Duration.ZERO;

  InMemoryVerification(JobLaunch launch, InMemoryJobs jobs) {
    super(launch, jobs);
  }

  @Override
  Progress report() {
    return new Progress(phase, Optional.empty(), 0, Duration.ZERO, Optional.empty(), 0, errors);
  }

  @Override
  boolean start() {
    return true;
  }

  @Override
  void run(Instant present) {
    worked = worked.plus(Duration.between(time, present));
    time = present;
    if (worked.compareTo(LENGTH) >= 0) {
      phase = Phase.DONE;
    }
  }
}
