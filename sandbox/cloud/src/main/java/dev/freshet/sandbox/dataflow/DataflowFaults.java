package dev.freshet.sandbox.dataflow;

import java.util.Collections;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Switches for making Dataflow misbehave. Each can change at any time, from any thread. */
public final class DataflowFaults {
  final Queue<String> launchFailures = new ConcurrentLinkedQueue<>();
  private final Queue<String> validationRefusals = new ConcurrentLinkedQueue<>();
  private final Queue<String> replacementRefusals = new ConcurrentLinkedQueue<>();
  final Set<String> brokenImages = ConcurrentHashMap.newKeySet();
  private volatile Set<Quirk> quirks = Set.of();
  volatile boolean holdLaunches;
  volatile boolean hangCancels;
  volatile boolean hangDrains;
  volatile boolean jobQuotaUsedUp;
  volatile Optional<String> batchFailure = Optional.empty();

  volatile boolean refuseLeaps;
  volatile Optional<SlowWorkers> slowWorkers = Optional.empty();

  record SlowWorkers(double changesPerSecond, double fullCpu) {}

  DataflowFaults() {}

  public void setQuirks(Set<Quirk> active) {
    quirks = Set.copyOf(active);
  }

  /** The next jobs to leave the queue fail with this message. */
  public void failNextLaunches(int count, String message) {
    launchFailures.addAll(Collections.nCopies(count, message));
  }

  /** The next {@code graph_validate_only} job fails its check, for this reason. */
  public void refuseNextValidation(String reason) {
    validationRefusals.add(reason);
  }

  /** The next real replacement fails its check for this reason, whatever a validation said. */
  public void refuseNextReplacement(String reason) {
    replacementRefusals.add(reason);
  }

  /** Forgets the failures and refusals with this message that no job has met yet. */
  public void withdraw(String message) {
    Stream.of(launchFailures, validationRefusals, replacementRefusals)
        .forEach(waiting -> waiting.removeIf(message::equals));
  }

  /** From now on the launcher of every template with this image throws. */
  public void breakImage(String image) {
    brokenImages.add(image);
  }

  /** While on, no launcher starts, so jobs stay QUEUED. */
  public void holdLaunches(boolean on) {
    holdLaunches = on;
  }

  /**
   * While on, a cancelled job stays CANCELLING and goes on running, unless the cancel is forced.
   */
  public void hangCancels(boolean on) {
    hangCancels = on;
  }

  /** While on, a job that was told to drain stops reading but stays DRAINING. */
  public void hangDrains(boolean on) {
    hangDrains = on;
  }

  /** While on, jobs in other regions take up what is left of the project's quota. */
  public void useUpJobQuota(boolean on) {
    jobQuotaUsedUp = on;
  }

  /** While there is a message, each batch job fails with it as it leaves the queue. */
  public void failBatchJobs(Optional<String> message) {
    batchFailure = message;
  }

  /** While on, a minimum above twice a job's fleet is refused. */
  public void refuseLeaps(boolean on) {
    refuseLeaps = on;
  }

  /** From now on workers wait on calls: each does only so much, and is full at this CPU use. */
  public void slowWorkers(double changesPerSecond, double fullCpu) {
    slowWorkers = Optional.of(new SlowWorkers(changesPerSecond, fullCpu));
  }

  boolean has(Quirk quirk) {
    return quirks.contains(quirk);
  }

  Optional<String> takeRefusal(boolean ofValidation) {
    return Optional.ofNullable((ofValidation ? validationRefusals : replacementRefusals).poll());
  }
}
