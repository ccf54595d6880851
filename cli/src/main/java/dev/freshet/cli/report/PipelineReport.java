package dev.freshet.cli.report;

import com.google.common.collect.Comparators;
import dev.freshet.api.event.Event;
import dev.freshet.api.status.Gap;
import dev.freshet.api.status.Status;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.cli.report.Report.Band;
import dev.freshet.cli.report.Report.Fact;
import dev.freshet.cli.report.Report.Line;
import dev.freshet.cli.report.Report.Panel;
import dev.freshet.cli.report.Report.Plot;
import dev.freshet.cli.report.Report.Role;
import dev.freshet.cli.report.Report.Unit;
import dev.freshet.cli.shell.Tone;
import dev.freshet.cli.views.RecentEvents;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.query.PipelineView;
import dev.freshet.operator.status.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline's report, from its record, its history and Monitoring. */
public final class PipelineReport {
  private static final String UNKNOWN = "unknown";

  private PipelineReport() {}

  /**
   * It starts no earlier than the pipeline did. {@code known} are incidents that the caller saw.
   */
  public static Report read(
      GoogleCloud google, String name, Instant since, Instant now, List<Band> known) {
    PipelineView pipeline = google.pipelines().require(name);
    Status status = pipeline.status(now);
    // A gap's events are kept however old they are, since its line at the top leads to them.
    Instant oldest = status.gaps().stream().map(Gap::from).reduce(since, Comparators::min);
    List<Event> history = RecentEvents.reaching(pipeline, oldest);
    Instant from =
        history.stream()
            .limit(1)
            .filter(first -> first.sequence() == 1)
            .map(Event::time)
            .filter(born -> born.isAfter(since) && born.isBefore(now))
            .findFirst()
            .orElse(since);
    List<String> gaps = status.gaps().stream().map(Gap::id).toList();
    List<Event> events =
        history.stream()
            .filter(
                event ->
                    !event.time().isBefore(from)
                        || Losses.gapsOf(event).stream().anyMatch(gaps::contains))
            .toList();
    Grid grid = Grid.spanning(from, now);
    Series series = new Series(google, status, grid);

    List<Band> bands = new ArrayList<>(known);
    bands.addAll(raised("Needs a person", series.of(Gauge.ESCALATIONS, Math::max), grid));
    bands.addAll(raised("Retention at risk", series.of(Gauge.RETENTION_RISK, Math::max), grid));
    status.gaps().stream()
        .filter(gap -> gap.to().isAfter(from))
        .map(PipelineReport::band)
        .forEach(bands::add);
    Plot plot = new Plot(grid, panels(series), bands);

    String note =
        "Each point is the worst reading of its stretch. A break in a line means that nothing was"
            + " reported; Dataflow's own metrics show some minutes late.";
    return new Report(
        name,
        "",
        "%s, %s. %s".formatted(google.deployment().project(), status.region(), status.note()),
        Stream.concat(status.attention().stream(), series.trouble().stream()).toList(),
        Losses.of(name, status.gaps(), pipeline.isBackfillPending(), history),
        facts(status, pipeline.isRetentionAtRisk()),
        Report.Table.NONE,
        plot,
        EventMarks.of(events),
        List.of(note));
  }

  private static List<Panel> panels(Series series) {
    return List.of(
        new Panel(
            "Freshness",
            Unit.SECONDS,
            List.of(
                new Line(
                    "Checkpoint age", Role.MEASURE, series.of(Gauge.FRESHNESS_SECONDS, Math::max)),
                new Line(
                    "Dataflow's watermark age",
                    Role.SECOND_OPINION,
                    series.ofJobs("data_watermark_age")),
                new Line(
                    "Target", Role.TARGET, series.of(Gauge.FRESHNESS_TARGET_SECONDS, Math::min)))),
        new Panel(
            "Workers",
            Unit.WORKERS,
            List.of(
                new Line("Active", Role.MEASURE, series.ofJobs("active_worker_instances")),
                new Line("Minimum", Role.LOWER_BOUND, series.of(Gauge.MIN_WORKERS, Math::min)),
                new Line("Maximum", Role.UPPER_BOUND, series.of(Gauge.MAX_WORKERS, Math::max)))),
        new Panel(
            "Retention headroom",
            Unit.SECONDS,
            List.of(
                new Line(
                    "Until the position expires",
                    Role.HEADROOM,
                    series.of(Gauge.RETENTION_HEADROOM_SECONDS, Math::min)))));
  }

  /** The stretches in which a gauge was above zero. */
  static List<Band> raised(String label, List<@Nullable Double> values, Grid grid) {
    List<Band> bands = new ArrayList<>();
    int start = 0;
    for (int cell = 0; cell <= values.size(); cell++) {
      Double value = cell < values.size() ? values.get(cell) : null;
      if (value == null || value <= 0) {
        if (start < cell) {
          bands.add(new Band(label, Band.Kind.INCIDENT, grid.time(start), grid.time(cell)));
        }
        start = cell + 1;
      }
    }
    return bands;
  }

  private static Band band(Gap gap) {
    return new Band(
        gap.backfilled() ? "Gap, backfilled" : "Gap, open",
        Band.Kind.GAP,
        gap.from(),
        gap.to(),
        gap.id());
  }

  private static List<Fact> facts(Status status, boolean retentionAtRisk) {
    long open = status.gaps().stream().filter(gap -> !gap.backfilled()).count();
    return List.of(
        new Fact(
            "State",
            Text.of(status.state()),
            status.good() && status.attention().isEmpty() ? Tone.GOOD : Tone.PLAIN),
        new Fact(
            "Freshness, target " + Durations.format(Duration.ofSeconds(status.targetSeconds())),
            span(status.freshnessSeconds()),
            status
                .freshnessSeconds()
                .map(age -> age > status.targetSeconds() ? Tone.BAD : Tone.GOOD)
                .orElse(Tone.PLAIN)),
        new Fact(
            "Worker bounds",
            status
                .minWorkers()
                .flatMap(min -> status.maxWorkers().map(max -> min + " to " + max))
                .orElse("no job"),
            Tone.PLAIN),
        new Fact(
            "Retention headroom",
            span(status.retentionHeadroomSeconds()),
            retentionAtRisk ? Tone.BAD : Tone.PLAIN),
        new Fact(
            "Gaps",
            status.gaps().isEmpty()
                ? "none"
                : "%d open of %d".formatted(open, status.gaps().size()),
            open > 0 ? Tone.BAD : Tone.GOOD));
  }

  private static String span(Optional<Long> seconds) {
    return seconds
        .map(left -> left < 0 ? "none" : Durations.rounded(Duration.ofSeconds(left)))
        .orElse(UNKNOWN);
  }
}
