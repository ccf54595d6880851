package dev.freshet.sandbox.dataflow;

import java.util.List;
import java.util.Optional;

/** Why a job that Dataflow has accepted fails as it leaves the queue. */
final class LaunchFailures {
  /** Dataflow leaves the cause in the launcher's log, out of the job's messages. */
  static final String LAUNCHER_THREW =
      "Error occurred in the launcher container: Template launch failed. See console logs.";

  private LaunchFailures() {}

  /** Uses up an injected failure, if one is waiting. */
  static Optional<String> take(
      LaunchRequest request, boolean foundJobToReplace, DataflowFaults faults) {
    Optional<String> injected =
        Optional.ofNullable(faults.launchFailures.poll())
            .or(() -> faults.batchFailure.filter(unused -> request.isBatch()));
    if (injected.isPresent()) {
      return injected;
    }
    if (faults.brokenImages.contains(request.template().image())) {
      return Optional.of(LAUNCHER_THREW);
    }
    // Beam's runner throws in the launcher when Runner v2 is both switched on and off.
    if (request.jobExperiments().containsAll(List.of("use_runner_v2", "disable_runner_v2"))) {
      return Optional.of(LAUNCHER_THREW);
    }
    return request.update() && !foundJobToReplace
        ? Optional.of(Replacement.nothingToReplace(request.jobName()))
        : Optional.empty();
  }
}
