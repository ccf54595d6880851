package dev.freshet.operator.observe;

import dev.freshet.api.spec.Spec;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.Partition;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.decision.LoadReadings;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.ports.Metrics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes the readings that scaling needs. A stream that keeps up costs three metrics. */
public final class LoadObserver {
  private final Metrics metrics;
  private final Supplier<List<Partition>> partitions;
  private final Supplier<Optional<String>> cluster;
  private final Readings readings;

  /** For a stream with no Bigtable behind it, and no use for the reasons why readings failed. */
  public LoadObserver(Metrics metrics, Supplier<List<Partition>> partitions) {
    this(metrics, partitions, Optional::empty, new Readings());
  }

  LoadObserver(
      Metrics metrics,
      Supplier<List<Partition>> partitions,
      Supplier<Optional<String>> cluster,
      Readings readings) {
    this.metrics = metrics;
    this.partitions = partitions;
    this.cluster = cluster;
    this.readings = readings;
  }

  public LoadReadings observe(Spec spec, JobRef job, Optional<Checkpoint> checkpoint, Instant now) {
    Instant from = now.minus(spec.scaling().lookBack());
    boolean behind =
        checkpoint.isEmpty()
            || Times.passed(spec.freshness().scaleDownAt(), checkpoint.get().position(), now);
    List<Instant> watermarks = new ArrayList<>();
    int tokens = 0;
    for (Partition partition : behind ? take(partitions) : List.<Partition>of()) {
      watermarks.add(partition.watermark());
      tokens += partition.token().hashCode();
    }
    watermarks.sort(null);
    Optional<String> read = behind ? ifAllowed(cluster) : Optional.empty();
    Function<String, Optional<Double>> cpu =
        type ->
            read.flatMap(
                id ->
                    ifAllowed(
                        () ->
                            metrics
                                .clusterCpu(type, spec.source().tableName(), id, from, now)
                                .stream()
                                .findFirst()
                                .map(Sample::value)));
    return new LoadReadings(
        take(() -> metrics.read(Metrics.Metric.WATERMARK_AGE, job, from, now)),
        take(() -> metrics.read(Metrics.Metric.WORKERS, job, from, now)),
        take(() -> metrics.read(Metrics.Metric.CPU, job, from, now)),
        watermarks,
        tokens,
        cpu.apply(Metrics.CLUSTER_CPU),
        cpu.apply(Metrics.HOTTEST_NODE_CPU));
  }

  // The table may lie in a project whose metrics Freshet may not read, which is no cause for alarm.
  private static <T> Optional<T> ifAllowed(Supplier<Optional<T>> call) {
    return Reading.seen(new Readings().take(call));
  }

  private <T> List<T> take(Supplier<List<T>> call) {
    return readings.take(call).ifKnown().orElse(List.of());
  }
}
