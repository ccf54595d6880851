package dev.freshet.cli.requests;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.input.Format;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.status.Status;
import dev.freshet.cli.command.Arguments;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.command.OperatorCommand;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.EventText;
import dev.freshet.google.GoogleCloud;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that publishes one request and follows it. */
public abstract class RequestCommand extends OperatorCommand {
  private record Outcome(
      String name,
      boolean succeeded,
      String message,
      Event answer,
      List<Event> events,
      Optional<Status> status) {}

  @Option(names = "--no-wait", description = "Return as soon as the operator has answered.")
  private boolean noWait;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait (default: 3h). The operator carries on regardless.")
  private String timeout = "3h";

  @Option(names = "--dry-run", description = "Show the operator's answer, and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--if-generation",
      paramLabel = "N",
      description = "Refuse unless the pipeline is at this generation; 0 if it must not exist.")
  private @Nullable String ifGeneration;

  @Option(
      names = "--request-id",
      paramLabel = "ID",
      description = "Makes it safe to run the command again: one id is acted on once.")
  private @Nullable String requestId;

  protected abstract OutgoingRequest request(Deployment deployment);

  /** Asks first, for a request that could lose or repeat changes. */
  protected void confirm(Console console) throws IOException {}

  /** The message for an answer that leaves nothing to follow. */
  protected String explain(Event answer) {
    return answer.reason();
  }

  @Override
  protected final int run(Console console) throws IOException, InterruptedException {
    Duration patience = Arguments.parse("--timeout", timeout, Format.DURATION);
    try (GoogleCloud google = GoogleCloud.from(console.shell().environment())) {
      OutgoingRequest request =
          request(google.deployment())
              .with("dryRun", dryRun ? true : null)
              .with("ifGeneration", ifGeneration)
              .with("requestId", requestId);
      // Refused here, since the operator accepts a request for a deleted pipeline: a deploy that
      // was sent earlier may still be on its way.
      if (request.fields().containsKey("name")
          && google.pipelines().require(request.name()).status(Instant.now()).state()
              == Status.State.DELETED
          && request.goal() != Goal.DELETED) {
        throw Failure.ofOperation(request.name() + " is deleted; deploy it first.");
      }
      RequestSender sender = new RequestSender(google, console);
      if (!dryRun) {
        sender.check(request);
        confirm(console);
      }
      Event answer = sender.send(request, patience);
      Outcome outcome =
          answer.type() == EventType.ACCEPTED
              ? follow(
                  new ProgressWatcher(google.pipelines(), console, answer),
                  console,
                  answer,
                  noWait ? Goal.ANSWER : request.goal(),
                  patience)
              : new Outcome(
                  request.name(),
                  answer.type() == EventType.PLANNED,
                  explain(answer),
                  answer,
                  List.of(),
                  Optional.empty());
      if (outcome.succeeded() || console.json()) {
        console.result(outcome, outcome::message);
      }
      if (!outcome.succeeded()) {
        console.shell().err().println(outcome.message());
      }
      return outcome.succeeded() ? SUCCESS : FAILED;
    }
  }

  private static Outcome follow(
      ProgressWatcher watcher, Console console, Event answer, Goal goal, Duration patience)
      throws InterruptedException {
    console.say(EventText.line(answer, console));
    ProgressWatcher.Ending ending = watcher.follow(goal, patience);
    return new Outcome(
        answer.pipeline(),
        ending.succeeded(),
        ending.message(),
        answer,
        watcher.events(),
        Optional.of(ending.status()));
  }
}
