package dev.freshet.cli.shell;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.freshet.api.text.Json;
import dev.freshet.operator.cloud.CloudException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A command's output. Under {@code --json}, standard output holds one document and nothing else.
 */
public record Console(Shell shell, boolean json) {
  private static final long RETRY_MILLIS = 2_000;

  /** The command's result, in whichever form was asked for. */
  public void result(Object document, Supplier<String> forPeople) {
    shell.out().println(json ? pretty(document) : forPeople.get());
  }

  /** Progress, which must not end up in a result that a program reads. */
  public void say(String line) {
    (json ? shell.err() : shell.out()).println(line);
  }

  /** One of a series of results that has no set end. Under {@code --json}, each is a line. */
  public void item(Object document, Supplier<String> forPeople) {
    shell.out().println(json ? Json.write(document) : forPeople.get());
  }

  /** A remark that belongs in no result. */
  public void aside(String line) {
    shell.err().println(line);
  }

  /** False once the other end of a pipe has gone, as {@code head} does. */
  public boolean hasReader() {
    return !shell.out().checkError();
  }

  public String paint(Tone tone, String text) {
    return shell.colours() && !json ? tone.paint(text) : text;
  }

  /**
   * One step of a long wait, which a passing failure should not end. Empty after such a failure.
   */
  public <T> Optional<T> retrying(Supplier<T> step) throws InterruptedException {
    try {
      return Optional.of(step.get());
    } catch (CloudException e) {
      if (!e.isPassing()) {
        throw e;
      }
      aside(Remedies.explain(e, shell).lines().findFirst().orElse("") + " Trying again.");
      Thread.sleep(RETRY_MILLIS);
      return Optional.empty();
    }
  }

  public void error(String message) {
    shell.err().println(message);
    if (json) {
      shell.out().println(pretty(Map.of("error", message)));
    }
  }

  private static String pretty(Object document) {
    try {
      return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(document);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
