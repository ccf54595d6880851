package dev.freshet.demo;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.operator.status.Gauge;
import dev.freshet.sandbox.Services;
import dev.freshet.sandbox.monitoring.JobMetric;
import dev.freshet.sandbox.monitoring.Series;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.transport.Grpc;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Terraform module's alerts for people, judged when asked and on short timings. The sandbox has
 * no Logging, so the two that match a log entry look at what is written along with it: an event,
 * and a file.
 */
record PeopleAlerts(Services services, Deployment deployment, Instant started) {
  /** In place of ten minutes. */
  private static final Duration LASTING = Duration.ofSeconds(30);

  /** In place of half an hour for a series that has stopped, and of a day for a log entry. */
  private static final Duration AUTO_CLOSE = Duration.ofMinutes(2);

  /** In place of half an hour. */
  private static final Duration STALE = Duration.ofMinutes(1);

  /** How many times its latest progress a stale job is given to recover. */
  private static final int OUTLOOK = 12;

  /**
   * @param name its entry in the runbook
   */
  record Open(String name, String about, String why) {}

  List<Open> open(Instant now) {
    return Stream.of(
            raised("gap", Gauge.OPEN_GAPS, "%d gap(s) are open.", now),
            raised(
                "retention-at-risk",
                Gauge.RETENTION_RISK,
                "The position is near the end of retention.",
                now),
            raised("escalation", Gauge.ESCALATIONS, "%d matter(s) need a person.", now),
            failingPasses(now),
            undelivered(),
            silence(now),
            staleStreams(now),
            specFiles(now),
            refusedChanges(now))
        .flatMap(alerts -> alerts)
        .distinct()
        .toList();
  }

  private Stream<Open> raised(String name, Gauge gauge, String why, Instant now) {
    return series(gauge, AUTO_CLOSE, now)
        .filter(series -> latest(series) > 0)
        .map(series -> new Open(name, pipeline(series), why.formatted((long) latest(series))));
  }

  private Stream<Open> failingPasses(Instant now) {
    return series(Gauge.PASS_FAILED, AUTO_CLOSE, now)
        .filter(
            series ->
                series.points().stream()
                    .takeWhile(point -> point.value() > 0)
                    .anyMatch(point -> point.time().isBefore(now.minus(LASTING))))
        .map(
            series ->
                new Open("escalation", pipeline(series), "The operator's passes keep failing."));
  }

  private Stream<Open> undelivered() {
    int waiting = services.pubSub().backlog(DemoProject.subscription(DemoProject.DEAD_LETTERS));
    return waiting == 0
        ? Stream.empty()
        : Stream.of(
            new Open(
                "dead-letters",
                DemoProject.DEAD_LETTERS,
                "%d message(s) were never handled.".formatted(waiting)));
  }

  private Stream<Open> silence(Instant now) {
    boolean beats =
        series(Gauge.HEARTBEAT, LASTING, now)
            .flatMap(series -> series.points().stream())
            .anyMatch(point -> point.value() > 0);
    return beats || now.isBefore(started.plus(LASTING))
        ? Stream.empty()
        : Stream.of(
            new Open(
                "operator-silent",
                deployment.name(),
                "No tick has finished and kept up for %s.".formatted(Durations.format(LASTING))));
  }

  /** The targets of the last day count, so that this works while the operator is silent. */
  private Stream<Open> staleStreams(Instant now) {
    Map<String, Double> targets =
        series(Gauge.FRESHNESS_TARGET_SECONDS, Duration.ofDays(1), now)
            .collect(Collectors.toMap(PeopleAlerts::pipeline, PeopleAlerts::latest));
    return series(JobMetric.DATA_WATERMARK_AGE.type(), LASTING, now)
        .filter(
            ages ->
                outlook(ages)
                    > Math.max(
                        (double) STALE.toSeconds(),
                        targets.getOrDefault(job(ages), Double.POSITIVE_INFINITY)))
        // Jobs that follow each other share a name, and so one alert.
        .collect(
            Collectors.toMap(
                PeopleAlerts::job,
                ages -> ages,
                BinaryOperator.maxBy(Comparator.comparingDouble(PeopleAlerts::latest)),
                TreeMap::new))
        .values()
        .stream()
        .map(
            ages ->
                new Open(
                    "stale-stream",
                    job(ages),
                    "The watermark is %s old."
                        .formatted(Durations.format(Duration.ofSeconds((long) latest(ages))))));
  }

  /** The lower of a watermark's age and the age that it is heading for. */
  private static double outlook(Series ages) {
    double oldest = ages.points().get(ages.points().size() - 1).value();
    return latest(ages) + OUTLOOK * Math.min(0, latest(ages) - oldest);
  }

  private Stream<Open> specFiles(Instant now) {
    return services.pubSub().retained(DemoProject.topic(DemoProject.EVENTS)).stream()
        .filter(message -> isRecent(Grpc.instant(message.getPublishTime()), now))
        .map(message -> Json.read(message.getData().toStringUtf8(), Event.class))
        .filter(
            event ->
                event.requestId().orElse("").startsWith("spec-file-")
                    && Set.of(EventType.REJECTED, EventType.SPEC_REMOVED).contains(event.type()))
        .map(event -> new Open("spec-file", event.pipeline(), Text.brief(event.reason())));
  }

  private Stream<Open> refusedChanges(Instant now) {
    return services.storage().list(DemoProject.WORK_BUCKET, "dead-letters/").stream()
        .filter(file -> file.name().endsWith(".jsonl") && isRecent(file.created(), now))
        .map(
            file ->
                new Open(
                    "refused-changes", file.name().split("/", 3)[1], "A job wrote dead letters."));
  }

  private static boolean isRecent(Instant time, Instant now) {
    return time.isAfter(now.minus(AUTO_CLOSE));
  }

  private Stream<Series> series(Gauge gauge, Duration window, Instant now) {
    return series(gauge.type(deployment.name()), window, now);
  }

  private Stream<Series> series(String type, Duration window, Instant now) {
    return services.monitoring().recent(DemoProject.PROJECT, type, now.minus(window)).stream();
  }

  private static double latest(Series series) {
    return series.points().get(0).value();
  }

  private static String pipeline(Series series) {
    return series.key().metricLabels().getOrDefault(Gauge.PIPELINE_LABEL, "");
  }

  private static String job(Series series) {
    return series.key().resourceLabels().getOrDefault("job_name", "");
  }
}
