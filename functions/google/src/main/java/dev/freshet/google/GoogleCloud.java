package dev.freshet.google;

import com.google.bigtable.admin.v2.Table;
import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.common.collect.ImmutableList;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.input.Problem;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.TableName;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.loop.Operator;
import dev.freshet.operator.loop.Shares;
import dev.freshet.operator.ports.Announcer;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.Log;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.query.Pipelines;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operator's interfaces on Google's own clients. */
public record GoogleCloud(Deployment deployment, Clients clients) implements AutoCloseable {
  /** Throws {@link InvalidInputException} if the environment describes no valid deployment. */
  public static GoogleCloud from(Map<String, String> environment) {
    String json = environment.get(Deployment.VARIABLE);
    if (json == null || json.isBlank()) {
      throw new InvalidInputException(
          Problem.at(
              Deployment.VARIABLE,
              "is not set; export the deployment that Terraform outputs, or source a sandbox's env"
                  + " file"));
    }
    return new GoogleCloud(Deployment.parse(json), new Clients(Endpoints.from(environment)));
  }

  public Cloud cloud() {
    return new Cloud(
        new DataflowJobs(clients, deployment.project()),
        new BigtableStreams(clients),
        new MonitoringMetrics(clients, deployment.project()),
        new GoogleResources(clients));
  }

  /** The points of every series that a Monitoring filter matches, newest first. */
  public List<Sample> samples(String filter, Instant from, Instant to) {
    return new MonitoringMetrics(clients, deployment.project()).list(filter, from, to);
  }

  /** One of a job's own counters. Empty if Dataflow does not tell. */
  public Optional<Long> counter(String region, String jobId, String name) {
    try {
      return Optional.of(
          new DataflowJobs(clients, deployment.project()).counter(new JobRef(region, jobId), name));
    } catch (CloudException e) {
      return Optional.empty();
    }
  }

  /** All that Bigtable tells of a table. */
  public Table describe(TableName name) {
    return Calls.call(() -> clients.tables().getTable(name.path()));
  }

  public List<Row> rows(Source source, Query query) {
    return Calls.call(() -> ImmutableList.copyOf(clients.data(source).readRows(query)));
  }

  public StateStore store() {
    return new BigtableStore(clients, deployment);
  }

  public Pipelines pipelines() {
    return new Pipelines(deployment, cloud(), store());
  }

  public Topic requests() {
    return new Topic(clients, deployment.project(), deployment.topics().requests());
  }

  public Operator operator(Log log, InstantSource clock) {
    Announcer announcer =
        new EventPublisher(
            new Topic(clients, deployment.project(), deployment.topics().events()), log);
    return new Operator(deployment, cloud(), store(), announcer, Shares.DEFAULT, log, clock);
  }

  public GaugeWriter gauges(Log log) {
    return new GaugeWriter(clients, deployment, log);
  }

  @Override
  public void close() {
    clients.close();
  }
}
