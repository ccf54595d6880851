package dev.freshet.cli.requests;

import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.status.Comparison;
import dev.freshet.api.status.Status;
import dev.freshet.api.status.Verified;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.api.time.Times;
import dev.freshet.cli.shell.Columns;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.EventText;
import dev.freshet.operator.query.PipelineView;
import dev.freshet.operator.query.Pipelines;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.compare.ComparableUtils;

/** Shows a pipeline's events until a goal is reached, or is out of reach. */
final class ProgressWatcher {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  /** Concerns that can be raised during an operation, but do not stop it. */
  private static final Set<String> UNRELATED =
      Set.of(
          Text.of(Concern.BACKFILL_NEEDED),
          Text.of(Concern.AT_MAXIMUM),
          Text.of(Concern.DEAD_LETTERS),
          Text.of(Concern.COPY_DIFFERS),
          Text.of(Concern.ROLLED_BACK),
          Text.of(Concern.MISSES_TARGET));

  /** While one of these stands, no job starts. The request's own pass may yet clear it. */
  private static final Set<String> BLOCKING =
      Set.of(
          Text.of(Concern.NAME_TAKEN),
          Text.of(Concern.STREAM_UNREADABLE),
          Text.of(Concern.RECORD_BEHIND),
          Text.of(Concern.GAP_NEEDS_APPROVAL));

  private static final Duration TIME_FOR_A_PASS = Duration.ofSeconds(10);

  record Ending(boolean succeeded, String message, Status status) {}

  private final Pipelines pipelines;
  private final Console console;
  private final Event answer;
  private final List<Event> events = new ArrayList<>();
  private Instant lastSaid = Instant.now();

  ProgressWatcher(Pipelines pipelines, Console console, Event answer) {
    this.pipelines = pipelines;
    this.console = console;
    this.answer = answer;
  }

  List<Event> events() {
    return List.copyOf(events);
  }

  Ending follow(Goal goal, Duration timeout) throws InterruptedException {
    Instant began = Instant.now();
    Optional<PipelineView> first = Optional.empty();
    while (first.isEmpty() && !Times.passed(timeout, began, Instant.now())) {
      first = console.retrying(this::catchUp);
    }
    PipelineView pipeline = first.orElseGet(this::catchUp);
    while (true) {
      Status status = pipeline.status(Instant.now());
      Optional<Ending> ending = ending(goal, pipeline, status);
      if (ending.isPresent()) {
        return ending.get();
      }
      Optional<String> blocker = blocker(goal, status);
      Duration patience =
          blocker.isPresent() ? ComparableUtils.min(timeout, TIME_FOR_A_PASS) : timeout;
      if (Times.passed(patience, began, Instant.now())) {
        return new Ending(
            false,
            "Stopped waiting after %s; Freshet carries on. %s"
                .formatted(Durations.between(began, Instant.now()), blocker.orElse(status.note())),
            status);
      }
      if (Times.passed(LONGEST_SILENCE, lastSaid, Instant.now())) {
        lastSaid = Instant.now();
        console.aside(
            "Still waiting after %s; Ctrl-C stops only the wait. %s"
                .formatted(Durations.between(began, lastSaid), status.note()));
      }
      Thread.sleep(POLL.toMillis());
      pipeline = console.retrying(this::catchUp).orElse(pipeline);
    }
  }

  /** One that was escalated before the request has no new event to end the wait. */
  private static Optional<String> blocker(Goal goal, Status status) {
    return status.toDo().stream()
        .filter(
            task ->
                goal.needsJob()
                    && status.state() == Status.State.WAITING
                    && BLOCKING.contains(task.concern()))
        .map(Status.Task::text)
        .findFirst();
  }

  private PipelineView catchUp() {
    PipelineView pipeline = pipelines.require(answer.pipeline());
    for (Event event : pipeline.history(last())) {
      events.add(event);
      console.say(EventText.line(event, console));
      lastSaid = Instant.now();
    }
    return pipeline;
  }

  private long last() {
    return events.isEmpty() ? answer.sequence() : events.get(events.size() - 1).sequence();
  }

  private Optional<Ending> ending(Goal goal, PipelineView pipeline, Status status) {
    Optional<Event> failure = events.stream().filter(event -> isFailure(goal, event)).findFirst();
    if (failure.isPresent()) {
      // The event that ends a rollback tells of a job that reads, which is not what went wrong.
      String why =
          failure.get().type() == EventType.ROLLED_BACK
              ? "The deploy was rolled back. "
                  + events.stream()
                      .filter(event -> event.type() == EventType.ROLLING_BACK)
                      .findFirst()
                      .map(Event::reason)
                      .orElse("")
              : failure.get().reason();
      return Optional.of(new Ending(false, why.strip(), status));
    }
    if (goal == Goal.VERIFIED && goal.isReached(pipeline, status)) {
      return Optional.of(verified(status));
    }
    // After a rollback the old version becomes healthy, but this deploy has still failed.
    boolean rollingBack =
        goal == Goal.GOOD
            && events.stream().anyMatch(event -> event.type() == EventType.ROLLING_BACK);
    if (!rollingBack && goal.isReached(pipeline, status)) {
      boolean cutShort =
          goal == Goal.BACKFILLED
              && events.stream().noneMatch(event -> event.type() == EventType.BACKFILLED);
      return Optional.of(
          cutShort
              ? new Ending(false, "The backfill ended before it had scanned the table.", status)
              : new Ending(true, summary(goal, pipeline, status), status));
    }
    if (status.frozen() || (goal.needsJob() && !pipeline.wantsJob())) {
      String hold =
          pipeline.isDeleteRequested() ? "deleted" : status.frozen() ? "frozen" : "suspended";
      return Optional.of(
          new Ending(
              !pipeline.isDeleteRequested() && !rollingBack,
              "The request is recorded, but has no effect while %s is %s."
                  .formatted(status.name(), hold),
              status));
    }
    return Optional.empty();
  }

  private Ending verified(Status status) {
    return status
        .verified()
        .filter(unused -> events.stream().anyMatch(event -> event.type() == EventType.VERIFIED))
        .map(last -> new Ending(!last.leftDifferences(), describe(last), status))
        .orElse(new Ending(false, "The comparison ended before it had a result.", status));
  }

  private static String describe(Verified last) {
    Comparison found = last.found();
    Columns keys = new Columns();
    found.missingKeys().forEach(key -> keys.add("  missing", Json.write(key)));
    found.extraKeys().forEach(key -> keys.add("  extra", Json.write(key)));
    found.differentKeys().forEach(key -> keys.add("  different", Json.write(key)));
    return "The copy "
        + found.describe()
        + "."
        + (found.differences() == 0
            ? ""
            : "\n"
                + keys
                + (last.repaired()
                    ? "\nThe differences were repaired."
                    : "\nTo mend them, add --repair."));
  }

  private static String summary(Goal goal, PipelineView pipeline, Status status) {
    return "%s%s is %s%s%s.%s"
        .formatted(
            goal == Goal.ANSWER ? "Accepted. For now, " : "",
            status.name(),
            Text.of(status.state()),
            status.frozen() ? " and frozen" : "",
            status.pin().map(pin -> ", pinned at " + pin.bounds()).orElse(""),
            pipeline
                .checkpointsKeptFor()
                .map(
                    id ->
                        " Its old checkpoints stay, harmlessly, since job " + id + " has its name.")
                .orElse(""));
  }

  private boolean isFailure(Goal goal, Event event) {
    return switch (event.type()) {
      case ESCALATED -> goal != Goal.ANSWER && !UNRELATED.contains(event.details().get("concern"));
      case REJECTED -> goal == Goal.GOOD && event.requestId().isEmpty();
      case ROLLED_BACK -> goal == Goal.GOOD;
      default -> false;
    };
  }
}
