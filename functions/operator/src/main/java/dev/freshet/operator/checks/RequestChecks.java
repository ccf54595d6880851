package dev.freshet.operator.checks;

import dev.freshet.api.input.Problem;
import dev.freshet.api.request.Command;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.spec.TemplateParameters;
import dev.freshet.operator.observe.Probe;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.requests.Creation;
import dev.freshet.operator.policy.requests.Findings;
import dev.freshet.operator.ports.ChangeStreams;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Looks up what a request names. A passing failure is thrown, since it says nothing about the
 * request.
 */
public final class RequestChecks {
  private final String project;
  private final Cloud cloud;
  private final StateStore store;
  private final Preflight preflight;
  private final PastJobs pastJobs;
  private final InstantSource clock;

  public RequestChecks(
      Deployment deployment,
      Cloud cloud,
      StateStore store,
      Function<String, Optional<PipelineRecord>> copies,
      InstantSource clock) {
    this.project = deployment.project();
    this.cloud = cloud;
    this.store = store;
    this.preflight = new Preflight(deployment, cloud);
    this.pastJobs = new PastJobs(cloud, store, copies, new Labels(deployment));
    this.clock = clock;
  }

  public Findings examine(Command command, Optional<PipelineRecord> record) {
    if (command instanceof Command.Deploy deploy) {
      return examine(deploy.spec(), Optional.empty(), record);
    }
    boolean deletesSleeper =
        command instanceof Command.Delete && record.filter(PipelineRecord::isAsleep).isPresent();
    // Each of these ends in a launch, which a record that is out of date may not make.
    boolean relaunches =
        command instanceof Command.RollBack || command instanceof Command.RestartJob;
    if (deletesSleeper || (relaunches && record.isPresent())) {
      return new Findings(
          List.of(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          pastJobs.lastDecision(record.get().name()),
          Optional.empty());
    }
    return command instanceof Command.Adopt adopt
        ? examine(adopt.spec(), Optional.of(adopt), record)
        : Findings.NONE;
  }

  private Findings examine(
      Spec spec, Optional<Command.Adopt> adopt, Optional<PipelineRecord> record) {
    Preflight.Report report = preflight.check(spec);
    if (!report.problems().isEmpty()) {
      return Findings.of(report.problems(), report.template());
    }
    List<Problem> problems = new ArrayList<>();
    AdoptionChecks adoption = new AdoptionChecks(cloud, store, project, spec, problems);
    Optional<Findings.Adoptee> adoptee =
        adopt.flatMap(
            command ->
                Checks.attempt(
                    "jobId",
                    problems,
                    () -> adoption.examine(command, report.template().orElseThrow())));
    Findings.Past past =
        adoptee
            .map(found -> pastJobs.before(found.job(), spec.name(), record))
            .or(
                () ->
                    adopt.isPresent() || Creation.isLive(record)
                        ? Optional.empty()
                        : Checks.attempt(
                            "name",
                            problems,
                            () -> Optional.of(pastJobs.find(spec, record, problems))))
            .orElse(Findings.Past.NONE);
    Supplier<Optional<ChangeStreams.Table>> table =
        () -> cloud.streams().table(spec.source().tableName());
    Optional<Instant> position =
        adoptee
            .map(job -> lastKnown(job, spec, record))
            .or(() -> past.lastJob().map(last -> last.position().delivered()));
    if (adopt.isEmpty()) {
      Optional<TemplateParameters> before =
          past.lastJob()
              .map(last -> new TemplateParameters(last.job().options(), project))
              .or(() -> record.map(known -> TemplateParameters.of(known.spec(), project)));
      problems.addAll(
          FilterNames.check(
              spec, before, () -> table.get().map(ChangeStreams.Table::families).orElse(Set.of())));
      problems.addAll(WithheldColumns.check(spec.source(), before, cloud.streams()));
    }
    Optional<Instant> switchedOn =
        position
            .or(spec.source()::startTime)
            .filter(
                time ->
                    problems.isEmpty()
                        && !Creation.isLive(record)
                        && time.isBefore(clock.instant()))
            .flatMap(
                time ->
                    new Probe(
                            cloud.streams(),
                            spec.source(),
                            table.get().flatMap(ChangeStreams.Table::retention),
                            clock)
                        .switchedOnAfter(time.minus(spec.recovery().rewind())));
    return new Findings(
        problems, report.template(), adoptee, adoption.matching(), past, switchedOn);
  }

  /**
   * A job that Freshet once let go answers for the time since, in which nobody checked the stream.
   */
  private static Instant lastKnown(
      Findings.Adoptee job, Spec spec, Optional<PipelineRecord> record) {
    Instant delivered = job.delivered(spec);
    return record
        .filter(job::carriesOn)
        .map(old -> old.stream().owed().delivered())
        .filter(delivered::isAfter)
        .orElse(delivered);
  }
}
