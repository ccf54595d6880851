package dev.freshet.sandbox.monitoring;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;
import static dev.freshet.sandbox.rpc.ServiceException.notFound;

import dev.freshet.sandbox.dataflow.Dataflow;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.rpc.Page;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The Monitoring service. Jobs are sampled in {@link #advance}, so time that the clock jumps over
 * has no points. Thread-safe.
 */
public final class Monitoring {
  private static final String CUSTOM = "custom.googleapis.com/";
  private static final String CLUSTER_CPU = "bigtable.googleapis.com/cluster/cpu_load";
  private static final String HOTTEST_NODE_CPU = CLUSTER_CPU + "_hottest_node";
  private static final int MAX_PAGE_POINTS = 100_000;
  private static final int MAX_SERIES_WRITTEN = 200;
  private static final int SAMPLES_AFTER_END = 3;
  private static final Duration OLDEST_WRITE = Duration.ofHours(25);
  private static final Duration NEWEST_WRITE = Duration.ofMinutes(5);
  private static final Duration SILENT_SERIES_KEPT = Duration.ofDays(2);

  private final InstantSource clock;
  private final MonitoringSettings settings;
  private final Dataflow dataflow;
  private final BiConsumer<SeriesKey, Point> onSample;
  private final Map<String, Metric> metrics = new HashMap<>();
  private final Map<SeriesKey, Double> clusterCpu = new LinkedHashMap<>();
  private Instant sampledAt;

  /** The listener hears of each sample of a job as it is taken, and must not call back. */
  public Monitoring(
      InstantSource clock,
      MonitoringSettings settings,
      Dataflow dataflow,
      BiConsumer<SeriesKey, Point> onSample) {
    this.clock = clock;
    this.settings = settings;
    this.dataflow = dataflow;
    this.onSample = onSample;
    this.sampledAt = clock.instant();
    for (JobMetric metric : JobMetric.values()) {
      metrics.put(
          metric.type(),
          new Metric(
              metric.isIntegral(),
              settings.visibilityDelay(),
              metric.labels(),
              JobMetric.RESOURCE_LABELS));
    }
    for (String type : List.of(CLUSTER_CPU, HOTTEST_NODE_CPU)) {
      metrics.put(
          type,
          new Metric(
              false,
              settings.visibilityDelay(),
              Set.of(),
              Set.of("project_id", "instance", "cluster", "zone")));
    }
  }

  /** The sandbox has no clusters, so one has a CPU load only from when it is given one. */
  public synchronized void setClusterCpu(
      String project, String instance, String cluster, double mean, double hottestNode) {
    Map<String, String> labels =
        Map.of("project_id", project, "instance", instance, "cluster", cluster);
    clusterCpu.put(new SeriesKey(CLUSTER_CPU, Map.of(), "bigtable_cluster", labels), mean);
    clusterCpu.put(
        new SeriesKey(HOTTEST_NODE_CPU, Map.of(), "bigtable_cluster", labels), hottestNode);
  }

  public synchronized void advance() {
    Instant now = clock.instant();
    if (now.isBefore(sampledAt.plus(settings.samplePeriod()))) {
      return;
    }
    Map<SeriesKey, Double> samples = new LinkedHashMap<>(clusterCpu);
    for (JobFacts job :
        dataflow.jobsActiveSince(
            sampledAt.minus(settings.samplePeriod().multipliedBy(SAMPLES_AFTER_END - 1)))) {
      if (job.started()) {
        for (JobMetric metric : JobMetric.values()) {
          // A failed job and its successor share one is_failed series.
          metric
              .read(job, now)
              .ifPresent(value -> samples.merge(metric.key(job), value.doubleValue(), Math::max));
        }
      }
    }
    sampledAt = now;
    samples.forEach(
        (key, value) -> {
          Point point = new Point(now, value);
          metric(key.metricType()).add(key, point);
          onSample.accept(key, point);
        });
    metrics.values().forEach(metric -> metric.forgetSilentSince(now.minus(SILENT_SERIES_KEPT)));
  }

  /** ListTimeSeries. The page size counts points, so a series can span pages; 0 is the default. */
  public synchronized Page<Series> list(
      String project,
      SeriesFilter filter,
      Instant start,
      Instant end,
      int pageSize,
      String pageToken) {
    if (start.isAfter(end)) {
      throw invalid("The start time must not be after the end time.");
    }
    long first = Page.position(pageToken);
    long limit = first + (pageSize <= 0 ? MAX_PAGE_POINTS : Math.min(pageSize, MAX_PAGE_POINTS));
    List<Series> page = new ArrayList<>();
    long before = 0;
    for (Series series :
        metric(filter.metricType()).list(project, filter, start, end, clock.instant())) {
      long from = Math.max(0, first - before);
      long to = Math.min(series.points().size(), limit - before);
      if (from < to) {
        page.add(
            new Series(
                series.key(), series.integral(), series.points().subList((int) from, (int) to)));
      }
      before += series.points().size();
    }
    return new Page<>(page, before > limit ? Long.toString(limit) : "");
  }

  /**
   * What an alert policy sees of a type: its series since a time, and none if it was never written.
   */
  public synchronized List<Series> recent(String project, String type, Instant since) {
    Instant now = clock.instant();
    Metric metric = metrics.get(type);
    return metric == null
        ? List.of()
        : metric.list(project, new SeriesFilter(type, List.of()), since, now, now);
  }

  /**
   * CreateTimeSeries. As on Google Cloud, the good series are written even if others are refused.
   */
  public synchronized void create(String project, List<Series> written) {
    if (written.isEmpty() || written.size() > MAX_SERIES_WRITTEN) {
      throw invalid("A request must have 1 to " + MAX_SERIES_WRITTEN + " time series.");
    }
    Set<SeriesKey> seen = new HashSet<>();
    List<String> refusals = new ArrayList<>();
    for (Series series : written) {
      SeriesKey key = inProject(project, series.key());
      Optional<String> fault =
          seen.add(key)
              ? faultOf(key, series)
              : Optional.of(
                  "Duplicate TimeSeries encountered. Only one point can be written per TimeSeries"
                      + " per request");
      if (fault.isPresent()) {
        refusals.add(key.metricType() + ": " + fault.get());
      } else {
        metrics
            .computeIfAbsent(
                key.metricType(),
                type -> new Metric(series.integral(), Duration.ZERO, Set.of(), Set.of()))
            .add(key, series.points().get(0));
      }
    }
    if (!refusals.isEmpty()) {
      throw invalid("One or more TimeSeries could not be written: " + String.join("; ", refusals));
    }
  }

  private Optional<String> faultOf(SeriesKey key, Series series) {
    if (!key.metricType().startsWith(CUSTOM)
        || key.resourceType().isEmpty()
        || series.points().size() != 1) {
      return Optional.of(
          "A series needs a type under " + CUSTOM + ", a resource and exactly one point");
    }
    Instant time = series.points().get(0).time();
    Instant now = clock.instant();
    if (time.isBefore(now.minus(OLDEST_WRITE)) || time.isAfter(now.plus(NEWEST_WRITE))) {
      return Optional.of(
          "A point must be between 25 hours in the past and 5 minutes in the future");
    }
    Metric metric = metrics.get(key.metricType());
    if (metric == null) {
      return Optional.empty();
    }
    if (metric.integral() != series.integral()) {
      return Optional.of("The value type differs from that of the metric");
    }
    return metric
        .newest(key)
        .filter(
            newest ->
                !time.isAfter(newest.time())
                    || time.isBefore(newest.time().plus(settings.minimumSpacing())))
        .map(
            newest ->
                "Points must be written in order, and not more frequently than the maximum sampling"
                    + " period");
  }

  private static SeriesKey inProject(String project, SeriesKey key) {
    Map<String, String> resourceLabels = new HashMap<>(key.resourceLabels());
    resourceLabels.putIfAbsent("project_id", project);
    return new SeriesKey(key.metricType(), key.metricLabels(), key.resourceType(), resourceLabels);
  }

  private Metric metric(String type) {
    Metric metric = metrics.get(type);
    if (metric == null) {
      throw notFound("Cannot find metric(s) that match type = \"" + type + "\".");
    }
    return metric;
  }
}
