package dev.freshet.cli.tail;

import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import dev.freshet.api.spec.Sink;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.Spec;
import dev.freshet.cli.columns.Mapping;
import dev.freshet.cli.command.Arguments;
import dev.freshet.cli.command.OperatorCommand;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.EventText;
import dev.freshet.google.GoogleCloud;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tail",
    header = "Show what a pipeline's sink would get, as it happens.",
    description =
        "Reads the table's change stream with your own credentials, applies the spec's filters,"
            + " shape and columns, and leaves the job and its checkpoints alone. With --json, one"
            + " document a line.",
    footer = "%nExample: freshet tail orders --since 5m --limit 20")
public final class TailCommand extends OperatorCommand {
  /** The most changes whose rows are read in one call. */
  private static final int AT_ONCE = 100;

  @Parameters(paramLabel = "NAME", description = "The pipeline.")
  private String name = "";

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "A time, or how long ago (default: now).")
  private @Nullable String since;

  @Option(names = "--limit", paramLabel = "N", description = "Stop after this many changes.")
  private @Nullable String limit;

  @Option(names = "--for", paramLabel = "DURATION", description = "Stop after this long.")
  private @Nullable String length;

  @Option(
      names = "--raw",
      description = "Show the changes as Bigtable has them, before the spec applies.")
  private boolean raw;

  @Override
  protected int run(Console console) throws IOException, InterruptedException {
    String pipeline = Arguments.pipeline(name);
    // Bigtable refuses a start in the future, and this clock may be a little ahead of its own.
    Instant start =
        since == null ? Instant.now().minusSeconds(1) : Arguments.moment("--since", since);
    Instant end = Arguments.end("--for", length);
    long most = limit == null ? Long.MAX_VALUE : Arguments.count("--limit", limit);
    try (GoogleCloud google = GoogleCloud.from(console.shell().environment())) {
      Spec spec = google.pipelines().require(pipeline).spec();
      Source source = spec.source();
      Mapping mapping = raw ? Mapping.none(source) : Mapping.of(spec, google);
      console.aside(
          "Changes to %s since %s:".formatted(source.tableName().path(), EventText.time(start)));
      try (Tail tail = new Tail(google.clients().data(source), source.table(), start)) {
        long shown = 0;
        while (shown < most && Instant.now().isBefore(end) && console.hasReader()) {
          int wanted = (int) Math.min(AT_ONCE, most - shown);
          List<ChangeStreamMutation> changes =
              console.retrying(() -> tail.next(wanted)).orElse(List.of()).stream()
                  .filter(change -> raw || !isIgnored(change, spec))
                  .toList();
          // The stream does not give these again, so a failed read of their rows is repeated.
          Optional<List<TailEntry>> entries;
          do {
            entries =
                console.retrying(
                    () ->
                        spec.sendsRows() && !raw
                            ? TailEntry.ofRows(changes, mapping, google)
                            : changes.stream()
                                .flatMap(change -> TailEntry.of(change, mapping).stream())
                                .toList());
          } while (entries.isEmpty() && Instant.now().isBefore(end));
          for (TailEntry entry : entries.orElse(List.of())) {
            console.item(entry, entry::line);
            shown++;
          }
        }
      }
      return SUCCESS;
    }
  }

  private static boolean isIgnored(ChangeStreamMutation change, Spec spec) {
    return change.getType() == ChangeStreamMutation.MutationType.GARBAGE_COLLECTION
        && spec.sink().filter(Sink::ignoreGarbageCollection).isPresent();
  }
}
