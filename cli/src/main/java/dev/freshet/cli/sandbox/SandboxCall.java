package dev.freshet.cli.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.api.input.Format;
import dev.freshet.api.text.Json;
import dev.freshet.cli.command.Arguments;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.command.Subcommand;
import dev.freshet.cli.shell.Columns;
import dev.freshet.cli.shell.Console;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command to the sandbox whose env file this shell has sourced. It can reach nothing else. */
abstract class SandboxCall extends Subcommand {
  private static final Format<Integer> RATE = Format.whole(0, 5_000);

  abstract Object body();

  @Override
  protected final int run(Console console) throws IOException, InterruptedException {
    String body = Json.write(body());
    String url =
        console
            .shell()
            .variable(SandboxRunner.VARIABLE)
            .orElseThrow(
                () ->
                    Failure.ofInput(
                        "This shell knows no sandbox. Start freshet sandbox --dir DIR, and source"
                            + " DIR/env."));
    String path = "/" + getClass().getAnnotation(Command.class).name();
    HttpResponse<String> response;
    try {
      response =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(URI.create(url + path))
                      .version(HttpClient.Version.HTTP_1_1)
                      .timeout(Duration.ofMinutes(5))
                      .POST(HttpRequest.BodyPublishers.ofString(body))
                      .build(),
                  HttpResponse.BodyHandlers.ofString());
    } catch (ConnectException e) {
      throw Failure.ofOperation(
          "The sandbox at %s has stopped. Start another, and source its env file.".formatted(url));
    }
    JsonNode reply = Json.read(response.body(), JsonNode.class);
    if (reply.has("error")) {
      String message = reply.at("/error/message").asText();
      throw reply.at("/error/status").asText().matches("INVALID_ARGUMENT|NOT_FOUND")
          ? Failure.ofInput(message)
          : Failure.ofOperation(message);
    }
    show(console, reply);
    return SUCCESS;
  }

  void show(Console console, JsonNode reply) throws IOException {
    console.result(reply, reply.path("message")::asText);
  }

  @Command(
      name = "add",
      header = "Add the tables, rows, topics, datasets, buckets and secrets in a file.",
      footer = "%nExample: freshet sandbox add bank.yaml")
  static final class Add extends SandboxCall {
    @Parameters(paramLabel = "FILE", description = "YAML or JSON, as for sandbox --data.")
    private Path file = Path.of("");

    @Override
    Object body() {
      return SandboxData.load(file).root();
    }
  }

  @Command(
      name = "load",
      header = "Keep changing a table at a steady rate.",
      description =
          "In a table of your own, each change gives one of its rows a value that the same column"
              + " has in any row.",
      footer = "%nExample: freshet sandbox load 50")
  static final class Load extends SandboxCall {
    @Parameters(paramLabel = "RATE", description = "Changes a second. 0 stops.")
    private String rate = "";

    @Option(
        names = "--table",
        paramLabel = "INSTANCE/TABLE",
        description = "The table (default: shop/orders; for a rate of 0, all).")
    private Optional<String> table = Optional.empty();

    @Override
    Map<String, ?> body() {
      Map<String, Object> body =
          new HashMap<>(Map.of("perSecond", Arguments.parse("RATE", rate, RATE)));
      table.ifPresent(
          name -> body.put("table", Arguments.parse("--table", name, SandboxData.TABLE)));
      return body;
    }
  }

  @Command(
      name = "alerts",
      header = "List the alerts that would page a person now.",
      footer = "%nExample: freshet sandbox alerts")
  static final class Alerts extends SandboxCall {
    @Override
    Map<String, ?> body() {
      return Map.of();
    }

    @Override
    void show(Console console, JsonNode reply) {
      Columns rows = new Columns();
      rows.add("ALERT", "ABOUT", "WHY");
      reply
          .path("alerts")
          .forEach(
              alert ->
                  rows.add(
                      alert.path("name").asText(),
                      alert.path("about").asText(),
                      alert.path("why").asText()));
      console.result(
          reply,
          () ->
              reply.path("alerts").isEmpty()
                  ? "No alert is open."
                  : rows + "\nEach has an entry in docs/runbook.md.");
    }
  }

  @Command(
      name = "clear",
      header = "End every incident that lasts.",
      footer = "%nExample: freshet sandbox clear")
  static final class Clear extends SandboxCall {

    @Override
    Map<String, ?> body() {
      return Map.of();
    }
  }
}
