package dev.freshet.sandbox.job;

import dev.freshet.pipeline.rows.WorkerClock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Gives each copy of a step a clock as far off as Freshet allows, one way or the other. */
final class SkewedClock implements WorkerClock {
  private static final long serialVersionUID = 1L;

  // Drawn in each copy that Beam makes.
  private transient @Nullable Duration offset;

  @Override
  public Instant now() {
    if (offset == null) {
      offset = ThreadLocalRandom.current().nextBoolean() ? SKEW : SKEW.negated();
    }
    return Instant.now().plus(offset);
  }
}
