package dev.freshet.demo;

import com.google.bigtable.v2.Mutation;
import com.google.protobuf.ByteString;
import dev.freshet.api.request.Stamp;
import dev.freshet.operator.policy.backfill.Backfilling;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.stored.RecordFormat;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.bigtable.Rows;
import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The operator's state table, and a backup of it from just before the last deploy or deletion. */
final class StateTable {
  private static final ByteString RECORDS = ByteString.copyFromUtf8("pipeline#");

  /** History is only added to, and its cells carry their time, so it need not be copied. */
  private record Backup(Instant time, List<Row> records) {}

  private final Rows rows;
  private Backup latest = new Backup(Instant.now(), List.of());
  private Optional<Backup> beforeDeploy = Optional.empty();

  StateTable(Bigtable bigtable) {
    rows = bigtable.rows(DemoTables.STATE, "default");
  }

  /** Called often, since nothing tells of a deploy before it is saved. */
  synchronized void backUp() {
    Backup next = new Backup(Instant.now(), rows.scan(RECORDS));
    if (!next.records().equals(latest.records()) && !decisions(next).equals(decisions(latest))) {
      beforeDeploy = Optional.of(latest);
    }
    latest = next;
  }

  synchronized void restore() {
    backUp();
    Backup backup =
        beforeDeploy.orElseThrow(
            () ->
                ServiceException.failedPrecondition(
                    "There is no deploy to undo. Deploy a pipeline first."));
    // One step, so that no pass sees half of it.
    synchronized (rows.bigtable().timeline()) {
      for (Row row : rows.scan(ByteString.EMPTY)) {
        if (row.key().startsWith(RECORDS)
            || row.cells().stream().anyMatch(cell -> cell.timestamp().isAfter(backup.time()))) {
          rows.mutate(row.key(), List.of(Mutations.deleteRow()));
        }
      }
      backup
          .records()
          .forEach(
              row ->
                  rows.mutate(row.key(), row.cells().stream().map(StateTable::writing).toList()));
    }
    latest = backup;
    beforeDeploy = Optional.empty();
  }

  /** The pipelines whose backfill runs or is due. */
  List<String> backfilling() {
    return rows.scan(RECORDS).stream()
        .map(StateTable::record)
        .filter(Backfilling::isComing)
        .map(PipelineRecord::name)
        .toList();
  }

  /** Whether the job is a pipeline's own. */
  boolean manages(String jobId) {
    return rows.scan(RECORDS).stream()
        .flatMap(row -> record(row).active().stream())
        .anyMatch(job -> job.jobId().equals(jobId));
  }

  private static List<Stamp> decisions(Backup backup) {
    return backup.records().stream().map(row -> record(row).desired().decided()).toList();
  }

  private static PipelineRecord record(Row row) {
    return RecordFormat.read(
        row.key().substring(RECORDS.size()).toStringUtf8(),
        row.cell("state", "record").orElseThrow().value().toStringUtf8());
  }

  private static Mutation writing(Row.Cell cell) {
    return Mutations.set(cell.family(), cell.qualifier(), cell.timestampMicros(), cell.value());
  }
}
