package dev.freshet.cli.views;

import dev.freshet.api.event.Event;
import dev.freshet.operator.query.PipelineView;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * Reads a history from its end, and reaches further back until it has enough. So the cost follows
 * the period that is asked for, and not the history's length.
 */
public final class RecentEvents {
  private static final long FIRST_READ = 200;
  private static final int GROWTH = 8;

  private RecentEvents() {}

  /** Oldest first: every event since that time, and some before it. */
  public static List<Event> reaching(PipelineView pipeline, Instant from) {
    return reaching(pipeline, from, read -> false);
  }

  /** The same, but it stops early at a stretch that is enough. */
  static List<Event> reaching(PipelineView pipeline, Instant from, Predicate<List<Event>> enough) {
    for (long reach = FIRST_READ; ; reach *= GROWTH) {
      long after = Math.max(0, pipeline.nextSequence() - reach);
      List<Event> read = pipeline.history(after);
      if (after == 0
          || (!read.isEmpty() && read.get(0).time().isBefore(from))
          || enough.test(read)) {
        return read;
      }
    }
  }
}
