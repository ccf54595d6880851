package dev.freshet.demo;

import dev.freshet.sandbox.rpc.ServiceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Remembers how to end each incident that lasts. Guarded by the lock of {@link Incidents}. */
final class Endings {
  /** Latest first, so that each restores what the one before it left. */
  private final Deque<Runnable> endings = new ArrayDeque<>();

  void add(Runnable ending) {
    endings.push(ending);
  }

  /** Turns a switch on until the incidents are cleared. */
  void hold(Consumer<Boolean> fault) {
    fault.accept(true);
    add(() -> fault.accept(false));
  }

  void runAll() {
    while (!endings.isEmpty()) {
      try {
        endings.pop().run();
      } catch (ServiceException e) {
        // What has been deleted since has nothing to restore.
        if (e.code() != ServiceException.Code.NOT_FOUND) {
          throw e;
        }
      }
    }
  }
}
