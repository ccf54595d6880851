package dev.freshet.demo;

import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigtable.AppProfile;
import dev.freshet.sandbox.bigtable.ChangeStream;
import dev.freshet.sandbox.bigtable.TableName;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Incidents of a table's change stream and of its cluster. */
record TableIncidents(Sandbox sandbox, Endings endings, ScheduledExecutorService timer) {
  /**
   * Once retention is long again, the operator expects the last minute to be readable. Were it not,
   * the stream would seem to have been switched off.
   */
  private static final Duration LOST_RETENTION = Duration.ofSeconds(75);

  private static final Duration LOSING_OUTAGE = Duration.ofSeconds(90);

  /** The operator warns when half is left, which leaves time to act. */
  private static final Duration SHORT_RETENTION = Duration.ofMinutes(5);

  void takeDown(TableName table) {
    endings.hold(on -> sandbox.bigtable().faults().setStreamDown(table, on));
  }

  void stallReplication(TableName table) {
    endings.hold(on -> sandbox.bigtable().faults().setReplicationStalled(table, on));
  }

  void turnOff(TableName table) {
    streamToRestore(table).disable();
  }

  void overload(TableName table) {
    endings.hold(
        on ->
            sandbox
                .services()
                .monitoring()
                .setClusterCpu(
                    table.project(),
                    table.instance(),
                    AppProfile.CLUSTER,
                    on ? 0.95 : 0.2,
                    on ? 0.99 : 0.3));
  }

  void shortenRetention(TableName table) {
    cutRetention(table, SHORT_RETENTION);
  }

  void loseRetention(TableName table) {
    cutRetention(table, LOST_RETENTION);
    takeDown(table);
    Future<?> end =
        timer.schedule(
            () -> sandbox.bigtable().faults().setStreamDown(table, false),
            LOSING_OUTAGE.toSeconds(),
            TimeUnit.SECONDS);
    endings.add(() -> end.cancel(false));
  }

  /** Only the incident goes below Bigtable's minimum. A client that tries is still refused. */
  private void cutRetention(TableName table, Duration period) {
    sandbox.bigtable().settings().setMinimumRetention(period);
    try {
      streamToRestore(table).enable(period);
    } finally {
      sandbox.bigtable().settings().setMinimumRetention(Duration.ofDays(1));
    }
  }

  /** Clearing gives it back its retention, unless the user has chosen another meanwhile. */
  private ChangeStream streamToRestore(TableName table) {
    ChangeStream stream = sandbox.bigtable().stream(table);
    usersRetention(stream)
        .ifPresent(
            before ->
                endings.add(
                    () -> {
                      if (usersRetention(stream).isEmpty()) {
                        stream.enable(before);
                      }
                    }));
    return stream;
  }

  private static Optional<Duration> usersRetention(ChangeStream stream) {
    return stream.retention().filter(period -> period.compareTo(SHORT_RETENTION) > 0);
  }
}
