package dev.freshet.sandbox.functions;

import com.google.pubsub.v1.ReceivedMessage;
import dev.freshet.sandbox.pubsub.PubSub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the function jar under Google's invoker, and pushes each trigger's messages to it. */
public final class Functions implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Functions.class.getName());
  private static final int DELIVERIES_AT_ONCE = 3;
  private static final Set<Integer> ACKNOWLEDGING = Set.of(102, 200, 201, 202, 204);

  private final Map<Trigger, FunctionProcess> processes = new EnumMap<>(Trigger.class);
  private final Set<Trigger> failing = ConcurrentHashMap.newKeySet();
  private final ExecutorService pushers = Executors.newCachedThreadPool();

  /** Starts the JVMs side by side, without waiting for them. */
  public Functions(Path invokerJar, Path functionJar, Map<String, String> environment, Path dir)
      throws IOException {
    Invoker invoker = new Invoker(invokerJar, Invoker.CLOUD_EVENT);
    FunctionProcess.Jvm jvm = FunctionProcess.Jvm.small(environment);
    for (Trigger trigger : Trigger.values()) {
      processes.put(
          trigger, new FunctionProcess(invoker, functionJar, trigger.entryPoint(), jvm, dir));
    }
  }

  /** Ends a function's JVM at once. The next delivery starts another. */
  public void kill(Trigger trigger) {
    Objects.requireNonNull(processes.get(trigger)).close();
  }

  /** A fault: while on, no delivery reaches the function, so each is tried again. */
  public void setFailing(Trigger trigger, boolean on) {
    if (on) {
      failing.add(trigger);
    } else {
      failing.remove(trigger);
    }
  }

  /** Waits until every function is serving, then starts delivering. */
  public void serve(PubSub pubSub, Duration ackDeadline) throws IOException, InterruptedException {
    for (Map.Entry<Trigger, FunctionProcess> function : processes.entrySet()) {
      function.getValue().address();
      for (int i = 0; i < DELIVERIES_AT_ONCE; i++) {
        pushers.execute(() -> push(pubSub, function.getKey(), function.getValue(), ackDeadline));
      }
    }
  }

  private void push(
      PubSub pubSub, Trigger trigger, FunctionProcess function, Duration ackDeadline) {
    try {
      while (true) {
        for (ReceivedMessage delivery : pubSub.pull(trigger.subscription(), 1)) {
          List<String> ackIds = List.of(delivery.getAckId());
          if (!failing.contains(trigger) && invoke(trigger, function, delivery, ackDeadline)) {
            pubSub.acknowledge(trigger.subscription(), ackIds);
          } else {
            pubSub.modifyAckDeadline(trigger.subscription(), ackIds, Duration.ZERO);
          }
        }
        Thread.sleep(50);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean invoke(
      Trigger trigger, FunctionProcess function, ReceivedMessage delivery, Duration timeout)
      throws InterruptedException {
    try {
      return ACKNOWLEDGING.contains(function.deliver(trigger, delivery, timeout));
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not reach {0}: {1}", trigger.entryPoint(), e);
      return false;
    }
  }

  @Override
  public void close() {
    pushers.shutdownNow();
    processes.values().forEach(FunctionProcess::close);
  }
}
