package dev.freshet.demo;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import dev.freshet.cli.sandbox.SinkName;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.bigquery.BigQuery;
import dev.freshet.sandbox.jobs.jvm.Bottleneck;
import dev.freshet.sandbox.rpc.Refusals;
import dev.freshet.sandbox.rpc.ServiceException;
import dev.freshet.sandbox.rpc.ServiceException.Code;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Incidents of topics, datasets and buckets. */
record SinkIncidents(Sandbox sandbox, StateTable state, Endings endings) {
  private static final int SLOW_RATE = 10;

  /** The key column of the rows shape. */
  private static final String KEY = "row_key";

  void takeDown(SinkName sink) {
    refuse(sink, Code.UNAVAILABLE, "The service is currently unavailable. Please try again.");
  }

  void deny(SinkName sink) {
    refuse(sink, Code.PERMISSION_DENIED, "The worker account may not write to " + sink + ".");
  }

  void reject(SinkName sink) {
    if (sink.kind() == SinkName.Kind.STORAGE) {
      throw invalid("A bucket takes any content. Give a topic or a dataset.");
    }
    refuse(sink, Code.INVALID_ARGUMENT, Incidents.CAUSE);
  }

  void slowDown(SinkName sink) {
    endings.add(
        sandbox
            .jobs()
            .limit(
                new Bottleneck(
                    job -> UserSinks.isWrittenBy(sink, job.parameters()), row -> true, SLOW_RATE)));
  }

  /** Gives the copies' names. The rows stay until a repair removes them. */
  List<String> addStrayRows(Optional<SinkName> sink) {
    BigQuery bigQuery = sandbox.services().bigQuery();
    List<String> copies =
        bigQuery.tableNames().stream()
            .filter(table -> sink.stream().allMatch(dataset -> UserSinks.holds(dataset, table)))
            .filter(
                table ->
                    bigQuery
                        .getTable(table)
                        .at("/tableConstraints/primaryKey/columns/0")
                        .asText()
                        .equals(KEY))
            .toList();
    if (copies.isEmpty()) {
      throw ServiceException.failedPrecondition(
          "There is no such copy. Deploy a pipeline with a bigquery sink and shape: rows first.");
    }
    List<String> backfilling = state.backfilling();
    if (!backfilling.isEmpty()) {
      throw ServiceException.failedPrecondition(
          "A backfill would remove the row unnoticed. Wait for that of %s to finish."
              .formatted(String.join(", ", backfilling)));
    }
    copies.forEach(table -> bigQuery.tamper(table, Map.of(KEY, "stray"), false));
    return copies.stream()
        .map(table -> table.replaceFirst(".*/datasets/(.*)/tables/", "bigquery:$1."))
        .toList();
  }

  private void refuse(SinkName sink, Code code, String message) {
    Refusals refusals =
        switch (sink.kind()) {
          case PUBSUB -> sandbox.services().pubSub().refusals();
          case BIGQUERY -> sandbox.services().bigQuery().refusals();
          case STORAGE -> sandbox.services().storage().refusals();
          case KAFKA -> throw invalid("The broker is yours, so stop it yourself.");
        };
    endings.add(refusals.add(resource -> UserSinks.holds(sink, resource), code, message));
  }
}
