package dev.freshet.cli.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.api.event.Event;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.request.Command;
import dev.freshet.api.request.Request;
import dev.freshet.api.request.Stamp;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Json;
import dev.freshet.api.time.Times;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.shell.Console;
import dev.freshet.google.GoogleCloud;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.compare.ComparableUtils;

/** Publishes a request, and waits for the operator to leave its answer in the state table. */
public record RequestSender(GoogleCloud google, Console console) {
  /** Long enough for a cold start, the checks of a deploy, and a redelivery or two. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration USUAL_WAIT = Duration.ofSeconds(10);

  /** Throws if the operator would refuse the request as invalid. */
  Request check(OutgoingRequest request) {
    Request parsed =
        Request.parse(
            Json.write(request.fields()).getBytes(UTF_8),
            Stamp.at(Instant.now()),
            google.deployment());
    if (parsed.command() instanceof Command.Invalid invalid) {
      throw new InvalidInputException(invalid.problems());
    }
    return parsed;
  }

  public Event send(OutgoingRequest request) throws InterruptedException {
    return send(request, PATIENCE);
  }

  Event send(OutgoingRequest request, Duration timeout) throws InterruptedException {
    Duration patience = ComparableUtils.min(PATIENCE, timeout);
    String sender =
        console.shell().variable("FRESHET_SENDER").orElse(System.getProperty("user.name"));
    OutgoingRequest identified =
        request
            .with("sender", Request.SENDER.accepts(sender) ? sender : null)
            .with(
                "requestId",
                request.fields().containsKey("requestId") ? null : UUID.randomUUID().toString());
    Instant sent = Instant.now();
    Request parsed = check(identified);
    boolean warned = false;
    google.requests().publish(identified.fields());
    for (long pauseMillis = 50;
        !Times.passed(patience, sent, Instant.now());
        pauseMillis = Math.min(1000, pauseMillis * 3 / 2)) {
      Thread.sleep(pauseMillis);
      if (!warned && Times.passed(USUAL_WAIT, sent, Instant.now())) {
        warned = true;
        console.aside("The request is published. Waiting for the operator to answer.");
      }
      Optional<Event> answer =
          console
              .retrying(() -> google.pipelines().answer(request.name(), parsed.answerKey()))
              .flatMap(found -> found);
      if (answer.isPresent()) {
        return answer.get();
      }
    }
    throw Failure.ofOperation(
        "The operator has not answered request %s in %s. It may still act on it; see the request function's log."
            .formatted(parsed.id(), Durations.format(patience)));
  }
}
