package dev.freshet.pipeline;

import static com.google.common.base.Preconditions.checkArgument;

import dev.freshet.pipeline.backfill.Backfill;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.Snapshot;
import dev.freshet.pipeline.deadletter.ReadDeadLetters;
import dev.freshet.pipeline.rows.ReadRows;
import dev.freshet.pipeline.rows.RowReader;
import dev.freshet.pipeline.rows.WorkerClock;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.sink.bigquery.RowTableSink;
import dev.freshet.pipeline.template.Parameters;
import dev.freshet.pipeline.template.Shape;
import dev.freshet.pipeline.verify.Repair;
import dev.freshet.pipeline.verify.Verification;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO.ReadChangeStream;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.values.PCollection;

/**
 * The steps of each of the template's modes. Each method checks its parameters at once, and gives
 * what to apply to a pipeline.
 */
record Modes(ChangeStreamOptions options, Shape shape, ChangeSink sink, WorkerClock clock) {
  Modes {
    checkArgument(
        options.getBackfillRowsPerSecond() > 0, "backfillRowsPerSecond must be positive.");
  }

  Consumer<Pipeline> stream(UnaryOperator<ReadChangeStream> adjustSource) {
    ReadChanges source = ReadChanges.from(options).withConnector(adjustSource);
    return pipeline -> shaped(pipeline.apply(source)).apply(sink);
  }

  Consumer<Pipeline> backfill() {
    checkArgument(!options.getBackfillId().isEmpty(), "mode=backfill needs backfillId.");
    Instant asOf = Source.time("backfillAsOf", options.getBackfillAsOf());
    checkArgument(
        !asOf.isAfter(clock.now()),
        "backfillAsOf must not be in the future, or scanned rows would outrank newer changes.");
    // Every row that the scan finds gets a later version, on whichever worker.
    Backfill scan = scan(shape.rows() ? clock.now().minus(WorkerClock.SKEW.multipliedBy(2)) : asOf);
    return sink instanceof RowTableSink table
        ? pipeline -> Repair.heal(scan, table, pipeline)
        : pipeline -> scan.writeTo(pipeline, sink);
  }

  /** A row is read again, and never sent as it was stored. In the changes shape it has no place. */
  Consumer<Pipeline> replay() {
    ReadDeadLetters letters =
        new ReadDeadLetters(
            Parameters.deadLetters(options), options.getReplayList(), Source.filter(options));
    boolean rows = shape.rows();
    return pipeline ->
        shaped(
                pipeline
                    .apply(letters)
                    .apply(
                        "OfThisShape",
                        Filter.by(letter -> rows ? !letter.rowKey().isEmpty() : !letter.isRow())))
            .apply(sink);
  }

  Consumer<Pipeline> verify() {
    checkArgument(
        sink instanceof RowTableSink && !options.getVerifyReport().isEmpty(),
        "mode=verify needs sink=bigquery, shape=rows and verifyReport.");
    Verification verification =
        new Verification(
            scan(Instant.EPOCH),
            Source.table(options, options.getBigtableChangeStreamAppProfile()),
            Source.time("verifySince", options.getVerifySince()),
            options.getVerifyRepair(),
            options.getVerifyReport());
    return pipeline -> verification.applyTo(pipeline, (RowTableSink) sink);
  }

  private PCollection<Change> shaped(PCollection<Change> changes) {
    return shape.rows() ? new ReadRows(reader()).of(changes) : changes;
  }

  private Backfill scan(Instant asOf) {
    return new Backfill(
        reader(),
        shape.rows(),
        new Snapshot(
            options.getBigtableReadInstanceId(),
            options.getBigtableReadTableId(),
            options.getBackfillId(),
            options.getBackfillGapId(),
            asOf),
        options.getBackfillRowsPerSecond());
  }

  private RowReader reader() {
    String profile =
        options.getBackfillAppProfile().isEmpty()
            ? options.getBigtableChangeStreamAppProfile()
            : options.getBackfillAppProfile();
    return new RowReader(
        Source.table(options, profile), shape.columns(), Source.filter(options), clock);
  }
}
