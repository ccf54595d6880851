package dev.freshet.cli.views;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.input.Format;
import dev.freshet.cli.command.Arguments;
import dev.freshet.cli.command.OperatorCommand;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.EventText;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.query.PipelineView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "history",
    header = "Show a pipeline's events, oldest first.",
    footer = "%nExample: freshet history orders --since 2h --type gap,restarted")
public final class HistoryCommand extends OperatorCommand {

  @Parameters(paramLabel = "NAME", description = "The pipeline.")
  private String name = "";

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "A time, or how long ago, such as 2h.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "WHEN", description = "A time, or how long ago.")
  private @Nullable String until;

  @Option(
      names = "--type",
      split = ",",
      paramLabel = "TYPE",
      description = "Only events of these types.")
  private List<String> types = new ArrayList<>();

  @Option(names = "--last", paramLabel = "N", description = "Only the latest N of those.")
  private @Nullable String last;

  @Override
  protected int run(Console console) {
    String pipeline = Arguments.pipeline(name);
    Instant from = since == null ? Instant.MIN : Arguments.moment("--since", since);
    Instant to = until == null ? Instant.MAX : Arguments.moment("--until", until);
    List<EventType> wanted =
        types.stream()
            .map(type -> Arguments.parse("--type", type, Format.oneOf(EventType.class)))
            .toList();
    int most = last == null ? Integer.MAX_VALUE : Arguments.count("--last", last);
    Predicate<Event> matches =
        event ->
            !event.time().isBefore(from)
                && !event.time().isAfter(to)
                && (wanted.isEmpty() || wanted.contains(event.type()));
    try (GoogleCloud google = GoogleCloud.from(console.shell().environment())) {
      PipelineView view = google.pipelines().require(pipeline);
      List<Event> read =
          since == null && last == null
              ? view.history(0)
              : RecentEvents.reaching(
                  view, from, some -> some.stream().filter(matches).count() >= most);
      List<Event> found = read.stream().filter(matches).toList();
      List<Event> events = found.subList(Math.max(0, found.size() - most), found.size());
      console.result(
          events,
          () ->
              events.isEmpty()
                  ? "No such events."
                  : events.stream()
                      .map(event -> EventText.line(event, console))
                      .collect(Collectors.joining("\n")));
      return SUCCESS;
    }
  }
}
