package dev.freshet.sandbox;

import dev.freshet.sandbox.alerting.AlertPolicy;
import dev.freshet.sandbox.dataflow.DataflowSettings;
import dev.freshet.sandbox.monitoring.MonitoringSettings;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.pubsub.DeliveryPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The timings of every service but Bigtable, whose own can change while it runs.
 *
 * @param push how messages are redelivered to the functions
 */
public record CloudSettings(
    DataflowSettings dataflow,
    MonitoringSettings monitoring,
    List<AlertPolicy> alerts,
    DeliveryPolicy push,
    Duration tickPeriod) {
  private static final Optional<String> DEAD_LETTERS =
      Optional.of(DemoProject.topic(DemoProject.DEAD_LETTERS));

  /** Short enough to watch in real time. */
  public static CloudSettings sandbox() {
    return sandbox(Duration.ofSeconds(3), Duration.ofSeconds(3));
  }

  /** The same, with another wait in each state of a launch and another tick. */
  public static CloudSettings sandbox(Duration launchWait, Duration tickPeriod) {
    return new CloudSettings(
        DataflowSettings.sandbox(launchWait),
        MonitoringSettings.sandbox(),
        AlertPolicy.standard(
            Duration.ofSeconds(30), Duration.ZERO, Duration.ofSeconds(2), Duration.ofSeconds(30)),
        new DeliveryPolicy(
            Duration.ofMinutes(2), Duration.ofSeconds(1), Duration.ofSeconds(5), DEAD_LETTERS, 20),
        tickPeriod);
  }

  /** As slow as Google Cloud is thought to be, for a virtual clock. */
  public static CloudSettings production() {
    return new CloudSettings(
        DataflowSettings.production(),
        MonitoringSettings.production(),
        AlertPolicy.standard(
            Duration.ofMinutes(10),
            Duration.ofMinutes(3),
            Duration.ofMinutes(8),
            Duration.ofMinutes(30)),
        new DeliveryPolicy(
            Duration.ofMinutes(10),
            Duration.ofSeconds(20),
            Duration.ofMinutes(2),
            DEAD_LETTERS,
            50),
        Duration.ofMinutes(1));
  }
}
