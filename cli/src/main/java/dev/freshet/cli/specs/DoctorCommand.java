package dev.freshet.cli.specs;

import dev.freshet.api.input.Problem;
import dev.freshet.api.spec.Names;
import dev.freshet.api.spec.Spec;
import dev.freshet.cli.access.WorkerNeeds;
import dev.freshet.cli.columns.MappingTrial;
import dev.freshet.cli.command.DeploymentCommand;
import dev.freshet.cli.shell.Console;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.query.PipelineView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    header = "Check a spec or a pipeline against the project, and print each fix.",
    description =
        "With your own credentials, it checks the table, app profiles, template, sink and any job,"
            + " and tries the columns on a sample of rows.",
    footer = "%nExamples: freshet doctor orders.yaml%n          freshet doctor orders")
public final class DoctorCommand extends DeploymentCommand {
  @Parameters(paramLabel = "FILE|NAME", description = "A spec file, or the name of a pipeline.")
  private String target = "";

  @Override
  protected int run(Console console) throws IOException {
    try (GoogleCloud google = GoogleCloud.from(console.shell().environment())) {

      Optional<PipelineView> pipeline =
          Files.isRegularFile(Path.of(target)) || !Names.PIPELINE.accepts(target)
              ? Optional.empty()
              : Optional.of(google.pipelines().require(target));
      Spec spec =
          pipeline
              .map(PipelineView::spec)
              .orElseGet(() -> SpecFile.read(Path.of(target), google.deployment()).spec());
      List<Problem> all =
          new ArrayList<>(
              pipeline
                  .map(deployed -> deployed.examine(Instant.now()))
                  .orElseGet(() -> google.pipelines().examine(spec)));
      MappingTrial trial = MappingTrial.of(spec, google);
      all.addAll(trial.problems());
      List<String> notes = new ArrayList<>(trial.notes());
      notes.addAll(WorkerNeeds.of(spec, google.deployment()));
      DoctorReport findings = DoctorReport.of(all, notes);
      console.result(findings, () -> findings.describe(target));
      return findings.healthy() ? SUCCESS : FAILED;
    }
  }
}
