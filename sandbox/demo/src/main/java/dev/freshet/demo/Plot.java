package dev.freshet.demo;

import dev.freshet.simulation.Audit;
import java.util.List;

/** What the demo's story does differently for each sink. */
interface Plot {
  /** The verdict, for programs and for people. */
  record Ending(boolean passed, Object figures, String summary) {}

  /** The fields of the spec that name the sink. */
  String sink();

  /** Waits for the first delivery, and describes it. */
  String awaitDelivery() throws InterruptedException;

  /** What is written now expires before any job reads it. */
  default void outageBegan() {}

  /** A new job reads, and the gap is not healed yet. */
  default void restarted() {}

  /** Stops the writer, and judges what has arrived. */
  Ending end(List<Audit.Claim> gaps) throws InterruptedException;
}
