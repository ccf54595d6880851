package dev.freshet.pipeline.change;

import java.time.Instant;

/**
 * Times as microseconds since 1970. The JDK's own conversion overflows three centuries from then.
 */
public final class Micros {
  private Micros() {}

  public static long of(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }
}
