package dev.freshet.sandbox.dataflow;

import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Dataflow's quotas, at their defaults until they are raised. Guarded by {@link Dataflow}'s lock.
 */
final class Quotas {
  private final Deque<Instant> launches = new ArrayDeque<>();
  private final Deque<Instant> updates = new ArrayDeque<>();
  private int jobs = 25;
  private int callsPerMinute = 60;

  void set(int concurrentJobs, int launchesOrUpdatesPerMinute) {
    jobs = concurrentJobs;
    callsPerMinute = launchesOrUpdatesPerMinute;
  }

  void spendLaunch(Instant now) {
    spend(launches, "Job creation requests", now);
  }

  void spendUpdate(Instant now) {
    spend(updates, "Job update requests", now);
  }

  void requireRoomBeside(int activeJobs, boolean othersTakeTheRest) {
    if (activeJobs >= jobs || othersTakeTheRest) {
      throw new ServiceException(
          ServiceException.Code.RESOURCE_EXHAUSTED,
          "Dataflow quota error for jobs-per-project quota. The project is running "
              + Math.max(activeJobs, jobs)
              + " jobs.");
    }
  }

  private void spend(Deque<Instant> recent, String quota, Instant now) {
    while (!recent.isEmpty() && !recent.getFirst().plusSeconds(60).isAfter(now)) {
      recent.removeFirst();
    }
    if (recent.size() >= callsPerMinute) {
      throw new ServiceException(
          ServiceException.Code.RESOURCE_EXHAUSTED,
          "Quota exceeded for '" + quota + " per minute per user'.");
    }
    recent.addLast(now);
  }
}
