package dev.freshet.demo;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.freshet.cli.sandbox.Incident;
import dev.freshet.cli.sandbox.SinkName;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.dataflow.DataflowFaults;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Starts each incident on what its scope names, and ends those that last. */
final class Incidents {
  static final String CAUSE = "This failure was injected in the sandbox.";

  private final Endings endings = new Endings();
  private final UserTables userTables;
  private final UserSinks userSinks;
  private final DataflowFaults dataflow;
  private final StateTable state;
  private final TableIncidents tables;
  private final PartitionIncidents partitions;
  private final SinkIncidents sinks;
  private final JobIncidents jobs;
  private final OperatorIncidents operator;

  Incidents(Sandbox sandbox, UserSinks userSinks, Loads loads, ScheduledExecutorService timer) {
    this.userSinks = userSinks;
    userTables = new UserTables(sandbox.bigtable());
    dataflow = sandbox.services().dataflow().faults();
    state = new StateTable(sandbox.bigtable());
    tables = new TableIncidents(sandbox, endings, timer);
    partitions = new PartitionIncidents(sandbox, loads, endings);
    sinks = new SinkIncidents(sandbox, state, endings);
    jobs = new JobIncidents(sandbox.services().dataflow(), state, endings);
    operator = new OperatorIncidents(sandbox, endings);
    Future<?> unused = Repeating.every(Duration.ofMillis(500), timer, "A backup", state::backUp);
  }

  /** Gives the names of what it struck. */
  synchronized List<String> start(Incident incident, Scope scope) {
    return switch (incident) {
      case OUTAGE -> eachTable(scope, tables::takeDown);
      case RETENTION_LOSS -> eachTable(scope, tables::loseRetention);
      case SHORT_RETENTION -> eachTable(scope, tables::shortenRetention);
      case STREAM_OFF -> eachTable(scope, tables::turnOff);
      case REPLICATION_STALL -> eachTable(scope, tables::stallReplication);
      case BIGTABLE_BUSY -> eachTable(scope, tables::overload);
      case HOT_PARTITION -> atRow(scope, partitions::heat);
      case SPLIT -> atRow(scope, partitions::split);
      case MERGE -> atRow(scope, partitions::merge);
      case SINK_DOWN -> eachSink(scope, sinks::takeDown, SinkName.Kind.KAFKA);
      case SINK_DENIED -> eachSink(scope, sinks::deny, SinkName.Kind.KAFKA);
      case SINK_REJECTS ->
          eachSink(scope, sinks::reject, SinkName.Kind.KAFKA, SinkName.Kind.STORAGE);
      case STRAY_ROW -> sinks.addStrayRows(scope.sink());
      case SLOW_SINK -> eachSink(scope, sinks::slowDown);
      case JOB_FAILURE -> jobs.fail(scope);
      case FOREIGN_JOB -> jobs.usurp(scope);
      case BATCH_FAILURE ->
          hold(on -> dataflow.failBatchJobs(on ? Optional.of(CAUSE) : Optional.empty()));
      case JOB_QUOTA -> hold(dataflow::useUpJobQuota);
      case BAD_LAUNCH -> anywhere(() -> dataflow.failNextLaunches(1, CAUSE));
      case STUCK_LAUNCH -> hold(dataflow::holdLaunches);
      case STUCK_CANCEL -> hold(dataflow::hangCancels);
      case STUCK_DRAIN -> hold(dataflow::hangDrains);
      case BAD_REPLACEMENT -> anywhere(() -> dataflow.refuseNextValidation(CAUSE));
      case OPERATOR_DOWN -> anywhere(operator::stopTicks);
      case REQUESTS_FAIL -> anywhere(operator::failRequests);
      case DATAFLOW_DOWN -> anywhere(operator::cutOffDataflow);
      case READS_DENIED -> anywhere(operator::denyReads);
      case UPDATES_DENIED -> anywhere(operator::denyUpdates);
      case STATE_RESTORED -> anywhere(state::restore);
      case BAD_SPEC_FILE -> anywhere(operator::writeInvalidSpec);
    };
  }

  synchronized void clearAll() {
    endings.runAll();
    dataflow.withdraw(CAUSE);
  }

  private List<String> eachTable(Scope scope, Consumer<TableName> strike) {
    List<TableName> chosen = scope.table().map(List::of).orElseGet(userTables::all);
    chosen.forEach(strike);
    return chosen.stream().map(UserTables::label).toList();
  }

  private static List<String> atRow(
      Scope scope, BiFunction<TableName, Optional<ByteString>, ByteString> strike) {
    TableName table = scope.table().orElse(DemoTables.ORDERS);
    return List.of(
        UserTables.label(table)
            + " at "
            + TextFormat.escapeBytes(strike.apply(table, scope.row())));
  }

  /** With no sink named, it passes over the kinds that cannot have the incident. */
  private List<String> eachSink(Scope scope, Consumer<SinkName> strike, SinkName.Kind... immune) {
    List<SinkName> chosen =
        scope
            .sink()
            .map(List::of)
            .orElseGet(
                () ->
                    userSinks.all().stream()
                        .filter(sink -> !List.of(immune).contains(sink.kind()))
                        .toList());
    chosen.forEach(strike);
    return chosen.stream().map(SinkName::toString).toList();
  }

  private List<String> hold(Consumer<Boolean> fault) {
    return anywhere(() -> endings.hold(fault));
  }

  private static List<String> anywhere(Runnable strike) {
    strike.run();
    return List.of();
  }
}
