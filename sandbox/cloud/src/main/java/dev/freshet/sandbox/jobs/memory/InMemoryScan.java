package dev.freshet.sandbox.jobs.memory;

import com.google.protobuf.ByteString;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.dataflow.JobLaunch;
import dev.freshet.sandbox.dataflow.Progress;
import dev.freshet.sandbox.dataflow.Progress.Phase;
import dev.freshet.sandbox.dataflow.WorkerError;
import dev.freshet.sandbox.jobs.BackfillParameters;
import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A modelled backfill. Once it has a worker, it delivers the rows that the table then holds at its
 * capped rate, each as it is when its turn comes.
 */
final class InMemoryScan extends ModelledBatch {
  /**
   * The longest outage that it survives, given its client's retries and a batch job's four
   * attempts.
   */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private Duration worked = Duration.ZERO;
  private Duration stalled = Duration.ZERO;
  private Optional<List<ByteString>> keys = Optional.empty();
  private int scanned;

  InMemoryScan(JobLaunch launch, InMemoryJobs jobs) {
    super(launch, jobs);
  }

  @Override
  Progress report() {
    return new Progress(
        phase, Optional.empty(), scanned, Duration.ZERO, Optional.empty(), 0, errors);
  }

  @Override
  boolean start() {
    ledger.recordScan(launch.jobId(), BackfillParameters.of(launch));
    return true;
  }

  @Override
  void run(Instant present) {
    Duration passed = Duration.between(time, present);
    time = present;
    if (changesPerSecond > 0) {
      work(passed);
    }
  }

  private void work(Duration passed) {
    try {
      if (settings.sinkOf(launch) != SinkState.UP) {
        throw new ServiceException(ServiceException.Code.UNAVAILABLE, "The sink refused a record");
      }
      scan(worked.plus(passed));
      worked = worked.plus(passed);
      stalled = Duration.ZERO;
    } catch (ServiceException e) {
      stalled = stalled.plus(passed);
      if (e.code() != ServiceException.Code.UNAVAILABLE || stalled.compareTo(PATIENCE) >= 0) {
        errors.add(new WorkerError(time, StackTraces.apiException(e)));
        phase = Phase.FAILED;
      }
    }
  }

  private void scan(Duration total) {
    BackfillParameters backfill = BackfillParameters.of(launch);
    Rows rows = bigtable.rows(backfill.table(), backfill.appProfile());
    List<ByteString> all =
        keys.orElseGet(() -> rows.scan(ByteString.EMPTY).stream().map(Row::key).toList());
    keys = Optional.of(all);
    long due = Math.min(all.size(), total.toMillis() * backfill.rowsPerSecond() / 1000);
    for (; scanned < due; scanned++) {
      rows.read(all.get(scanned)).ifPresent(row -> ledger.recordScanned(launch.jobId(), row));
    }
    if (scanned == all.size()) {
      ledger.recordScanClosed(launch.jobId());
      phase = Phase.DONE;
    }
  }
}
