package dev.freshet.cli.deadletters;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.cli.command.Arguments;
import dev.freshet.cli.command.Confirmation;
import dev.freshet.cli.command.DeploymentCommand;
import dev.freshet.cli.command.Failure;
import dev.freshet.cli.requests.Goal;
import dev.freshet.cli.requests.OutgoingRequest;
import dev.freshet.cli.requests.RequestSender;
import dev.freshet.cli.shell.Columns;
import dev.freshet.cli.shell.Console;
import dev.freshet.google.Folder;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.query.PipelineView;
import dev.freshet.operator.query.ReplayJob;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dead-letters",
    header = "List what a pipeline's sink has refused, send it again, or discard it.",
    description =
        "Each line of a file has a change and the reason. Remove the cause first, often by"
            + " deploying the option that the reason names. A replay is a batch job with the"
            + " present spec, which you launch with your own credentials. What is refused again"
            + " goes to a new file.",
    footer =
        "%nExamples: freshet dead-letters orders%n          freshet dead-letters orders --replay")
public final class DeadLettersCommand extends DeploymentCommand {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofHours(2);

  @Parameters(paramLabel = "NAME", description = "The pipeline.")
  private String name = "";

  @Option(names = "--replay", description = "Send them to the sink, and then delete their files.")
  private boolean replay;

  @Option(names = "--discard", description = "Delete them unsent, and record that as an event.")
  private boolean discard;

  @Mixin private Confirmation confirmation = new Confirmation();

  @Override
  protected int run(Console console) throws IOException, InterruptedException {
    String pipeline = Arguments.pipeline(name);
    if (replay && discard) {
      throw Failure.ofInput("Give --replay or --discard, not both.");
    }
    try (GoogleCloud google = GoogleCloud.from(console.shell().environment())) {
      PipelineView view = google.pipelines().require(pipeline);
      String location =
          google
              .deployment()
              .deadLettersOf(view.spec())
              .orElseThrow(
                  () ->
                      Failure.ofOperation(
                          "Freshet keeps no dead letters for %s: that needs a sink other than log, and deadLetters in the deployment."
                              .formatted(pipeline)));
      Folder folder = new Folder(google.clients(), location + "severe/");
      List<Folder.File> files = folder.list();
      if (discard && !files.isEmpty()) {
        return discard(google, folder, files, console);
      }
      List<String> replayed =
          replay
              ? files.stream()
                  .map(Folder.File::path)
                  .filter(path -> path.endsWith(".jsonl"))
                  .toList()
              : List.of();
      if (!replayed.isEmpty()) {
        if (!view.canReplay()) {
          throw Failure.ofOperation(
              "The template of %s is too old to replay safely. Build the present one with terraform apply, and deploy the pipeline again."
                  .formatted(pipeline));
        }
        confirmation.require(
            console,
            "Send %d file(s) of dead letters to the sink of %s, and then delete them?"
                .formatted(replayed.size(), pipeline));
        // The job is told its files. If it listed them itself, it could find a newer one, which
        // would be sent now and again by the next replay.
        Folder lists = new Folder(google.clients(), location + "replays/");
        String list = lists.create(String.join("\n", replayed));
        await(view.launchReplay(list), console);
        folder.delete(replayed);
        lists.delete(list);
      }
      List<Folder.File> left = replayed.isEmpty() ? files : folder.list();
      List<String> reasons = Reasons.of(google.clients(), left);
      console.result(
          Map.of(
              "location", location, "replayed", replayed.size(), "files", left, "reasons", reasons),
          () -> describe(replayed.size(), left, reasons));
      return replay && !left.isEmpty() ? FAILED : SUCCESS;
    }
  }

  /** The event comes first, so that no letter is ever gone without one. */
  private int discard(GoogleCloud google, Folder folder, List<Folder.File> files, Console console)
      throws IOException, InterruptedException {
    confirmation.require(
        console,
        "Delete %d file(s) of dead letters of %s for good? Their changes will never reach the sink."
            .formatted(files.size(), name));
    Event answer =
        new RequestSender(google, console)
            .send(
                new OutgoingRequest(
                    name,
                    Map.of("action", "discard", "name", name, "files", files.size()),
                    Goal.ANSWER));
    if (answer.type() != EventType.ACCEPTED) {
      throw Failure.ofOperation(answer.reason());
    }
    folder.delete(files.stream().map(Folder.File::path).toList());
    console.result(
        Map.of("location", folder.path(), "discarded", files.size()),
        () ->
            "Discarded %d file(s). To make the copy whole again: freshet backfill %s"
                .formatted(files.size(), name));
    return SUCCESS;
  }

  private static void await(ReplayJob job, Console console) throws InterruptedException {
    console.say(
        "Launched %s (%s). If you stop waiting, it goes on and the files stay."
            .formatted(job.name(), job.id()));
    JobState state = JobState.UNKNOWN;
    for (Instant end = Instant.now().plus(PATIENCE);
        !state.hasEnded() && Instant.now().isBefore(end); ) {
      Thread.sleep(POLL.toMillis());
      state = job.state().orElse(state);
    }
    if (state != JobState.DONE) {
      throw Failure.ofOperation(
          "The replay is %s, so no file was deleted. See why in the log of job %s."
              .formatted(state, job.id()));
    }
  }

  private String describe(int replayed, List<Folder.File> files, List<String> reasons) {
    String done = replayed == 0 ? "" : "Replayed %d file(s).\n".formatted(replayed);
    if (files.isEmpty()) {
      return done + name + " has no dead letters.";
    }
    Columns rows = new Columns();
    rows.add("WRITTEN", "BYTES", "FILE");
    files.forEach(
        file -> rows.add(file.created().toString(), Long.toString(file.bytes()), file.path()));
    return done
        + rows
        + (reasons.isEmpty()
            ? "\nEach line of a file gives its reason, as error_message."
            : "\nThe newest files begin with these reasons:\n  " + String.join("\n  ", reasons));
  }
}
