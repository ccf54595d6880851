package dev.freshet.demo;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Work on a timer that outlives its own failures. */
final class Repeating {
  private static final System.Logger LOG = System.getLogger(Repeating.class.getName());

  private Repeating() {}

  static Future<?> every(
      Duration period, ScheduledExecutorService timer, String what, Runnable work) {
    return timer.scheduleAtFixedRate(
        () -> {
          try {
            work.run();
          } catch (RuntimeException e) {
            // An exception would end the schedule with no sign of why.
            LOG.log(System.Logger.Level.WARNING, what + " failed", e);
          }
        },
        0,
        period.toMillis(),
        TimeUnit.MILLISECONDS);
  }
}
