package dev.freshet.operator.state;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Whether a job has read the stream once and without a break.
 *
 * @param unbrokenAt when the change stream was last known to have stayed on since the job's start
 * @param retention the shortest that the table has been seen to have since then
 */
public record Continuity(Instant unbrokenAt, Optional<Duration> retention, Optional<Flaw> flaw) {
  /** Something wrong with a job that may well look healthy, and that only a new name cures. */
  public enum Flaw {
    STREAM_INTERRUPTED,
    INITIALIZED_TWICE
  }

  public static Continuity since(Instant time) {
    return new Continuity(time, Optional.empty(), Optional.empty());
  }

  public Continuity unbroken(Instant now, Optional<Duration> present) {
    return new Continuity(now, present, flaw);
  }

  public Continuity unchecked(Optional<Duration> present) {
    return new Continuity(
        unbrokenAt,
        Stream.concat(retention.stream(), present.stream()).min(Comparator.naturalOrder()),
        flaw);
  }

  public Continuity flawed(Flaw found) {
    return new Continuity(unbrokenAt, retention, Optional.of(found));
  }
}
