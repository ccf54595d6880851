package dev.freshet.cli.views;

import dev.freshet.api.status.Gap;
import dev.freshet.api.status.Status;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Text;
import dev.freshet.cli.shell.Columns;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.EventText;
import dev.freshet.cli.shell.Tone;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A status in words. */
final class StatusText {
  private static final int MOST_GAPS = 5;

  private StatusText() {}

  static String screen(StatusCommand.Shown shown, Console console) {
    Status status = shown.status();
    Columns rows = new Columns();
    rows.add("Pipeline", "%s (generation %d)".formatted(status.name(), status.generation()));
    rows.add("Health", console.paint(tone(status.health()), health(status)));
    rows.add("State", state(status));
    status.nextRun().ifPresent(time -> rows.add("Next run", EventText.time(time)));
    status.jobId().ifPresent(id -> rows.add("Job", "%s in %s".formatted(id, status.region())));
    status
        .freshnessSeconds()
        .ifPresent(
            seconds ->
                rows.add(
                    "Freshness",
                    "%s behind, with a target of %s"
                        .formatted(length(seconds), length(status.targetSeconds()))));
    status
        .retentionHeadroomSeconds()
        .ifPresent(
            seconds ->
                rows.add(
                    "Retention",
                    seconds > 0 ? length(seconds) + " of headroom" : "the position has expired"));
    if (status.minWorkers().isPresent()) {
      rows.add(
          "Workers",
          workers(status)
              + status
                  .pin()
                  .map(
                      pin ->
                          ", pinned at %s until %s"
                              .formatted(pin.bounds(), EventText.time(pin.until())))
                  .orElse(""));
    }
    status.diagnosis().ifPresent(found -> rows.add("Diagnosis", Text.of(found).replace('-', ' ')));
    rows.add("Delivered", "up to " + EventText.time(status.deliveredUpTo()));
    List<Gap> gaps = status.gaps();
    for (Gap gap : gaps.subList(Math.max(0, gaps.size() - MOST_GAPS), gaps.size())) {
      String span = EventText.time(gap.from()) + " to " + EventText.time(gap.to());
      rows.add("Gap", span + (gap.backfilled() ? ", backfilled" : ", open"));
    }
    status.backfillJob().ifPresent(job -> rows.add("Backfill", job));
    status
        .verified()
        .ifPresent(
            last ->
                rows.add(
                    "Verified",
                    "%s: the copy %s%s"
                        .formatted(
                            EventText.time(last.at()),
                            last.found().describe(),
                            last.found().differences() > 0 && last.repaired()
                                ? "; repaired"
                                : "")));
    shown
        .undecodableCells()
        .ifPresent(
            cells ->
                rows.add(
                    "Undecodable",
                    cells == 0
                        ? "no cell so far in this job"
                        : "a cell did not decode "
                            + cells
                            + " time(s) so far in this job; freshet doctor names the columns"));
    rows.add("Freshet", status.note());
    List<String> toDo = toDo(status);
    rows.add("To do", toDo.isEmpty() ? whenReady(status) : toDo.get(0));
    toDo.stream().skip(1).forEach(advice -> rows.add("", advice));
    return rows.toString();
  }

  /** Each under the name of its entry in the runbook. */
  private static List<String> toDo(Status status) {
    return status.toDo().stream()
        .map(task -> "[%s] %s".formatted(task.concern(), task.text()))
        .toList();
  }

  /** A frozen or suspended pipeline needs no attention, but stays so until a person ends that. */
  private static String whenReady(Status status) {
    if (status.frozen()) {
      return "When Freshet may act again: freshet unfreeze " + status.name();
    }
    return status.state() == Status.State.SUSPENDED
        ? "To carry on: freshet resume " + status.name()
        : status
            .earlyAdvice()
            .map("Nothing is escalated yet; to get ahead of that, %s."::formatted)
            .orElse("Nothing.");
  }

  static String table(List<Status> fleet) {
    Columns rows = new Columns();
    rows.add(
        "NAME",
        "HEALTH",
        "STATE",
        "FRESHNESS",
        "TARGET",
        "WORKERS",
        "HEADROOM",
        "OPEN GAPS",
        "TO DO");
    for (Status status : fleet) {
      rows.add(
          status.name(),
          health(status),
          state(status),
          status.freshnessSeconds().map(StatusText::length).orElse("-"),
          length(status.targetSeconds()),
          workers(status),
          status.retentionHeadroomSeconds().map(StatusText::length).orElse("-"),
          Long.toString(status.gaps().stream().filter(gap -> !gap.backfilled()).count()),
          Integer.toString(status.toDo().size()));
    }
    return Stream.concat(
            Stream.of(rows.toString()),
            fleet.stream()
                .flatMap(
                    status -> toDo(status).stream().map(advice -> status.name() + ": " + advice)))
        .collect(Collectors.joining("\n"));
  }

  private static String health(Status status) {
    return Text.of(status.health()).replace('-', ' ');
  }

  private static Tone tone(Status.Health health) {
    return switch (health) {
      case HEALTHY -> Tone.GOOD;
      case STALE, UNPROVEN -> Tone.WARNING;
      case NEEDS_ATTENTION -> Tone.BAD;
      case NOT_READING -> Tone.PLAIN;
    };
  }

  private static String state(Status status) {
    return Text.of(status.state()) + (status.frozen() ? ", frozen" : "");
  }

  private static String workers(Status status) {
    return status
        .minWorkers()
        .flatMap(min -> status.maxWorkers().map(max -> min + "-" + max))
        .orElse("-");
  }

  private static String length(long seconds) {
    return Durations.rounded(Duration.ofSeconds(seconds));
  }
}
