package dev.freshet.operator.selftest;

import static dev.freshet.operator.selftest.Differs.require;

import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.text.Durations;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.decision.Action;
import dev.freshet.operator.decision.Answer;
import dev.freshet.operator.observe.Probe;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.launch.Launches;
import dev.freshet.operator.policy.launch.TemplateSpec;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.Metrics;
import dev.freshet.operator.state.Attempt;
import dev.freshet.operator.state.Replacement;
import dev.freshet.operator.state.Version;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Tries each assumption with the operator's own launches and adapters. Each trial leaves the job as
 * the next one needs it, returns what it saw, and throws {@link Differs} if the assumption is
 * wrong.
 */
final class Trials {
  private static final Bounds WIDER = new Bounds(1, 2);

  private final ScratchResources scratch;
  private final TrialJobs jobs;
  private final ScanTrials scans;
  private final Poller poller;
  private final Cloud cloud;
  private final Launches launches;
  private final Version version;
  private final Instant start;
  private final Duration patience;
  private JobRef current = new JobRef("", "");

  Trials(ScratchResources scratch, TemplateSpec template, Poller poller) {
    this.scratch = scratch;
    this.poller = poller;
    this.cloud = scratch.cloud();
    this.launches = new Launches(scratch.deployment());
    this.version = new Version(scratch.spec(), template.summary());
    this.start = poller.now().truncatedTo(ChronoUnit.MILLIS);
    this.patience = scratch.spec().timeouts().launch();
    this.jobs = new TrialJobs(scratch, template, poller, patience);
    this.scans = new ScanTrials(scratch, template, poller);
  }

  String attempt(Assumption assumption) throws InterruptedException {
    return switch (assumption) {
      case LAUNCH -> read(jobs.send(stream("launch", from(false))));
      case RECOGNISED -> recognise();
      case NAME_HELD -> launchTwice();
      case UPDATE -> update();
      case BOUNDS_ECHOED -> echo();
      case DRAIN -> drain();
      case RESUME -> read(jobs.send(stream("resume", from(true))));
      case INITIALIZED_ONCE -> compareInitializations();
      case SYSTEM_LAG_SMALL -> readSystemLag();
      case WATERMARK_MOVES -> readWatermark();
      case VALIDATION -> validate();
      case REPLACEMENT -> replace();
      case REFUSAL -> probe();
      case REFUSAL_SHOWS -> startExpired();
      case ERRORS_RECOGNISED -> recogniseErrors();
      case COPY_FILLED -> scans.fill();
      case COPY_COMPARED -> scans.compare();
      case COPY_HEALED -> scans.heal();
      case SECRET_READ, KAFKA_TAKES -> scans.send(assumption.subject());
    };
  }

  /** Waits until a job runs, and then until the checkpoint moves. */
  private String read(JobRef job) throws InterruptedException {
    current = job;
    jobs.reach(job, JobState.RUNNING);
    Instant before = checkpoint(false).map(Checkpoint::position).orElse(start);
    jobs.await(
        job,
        "the checkpoint did not move",
        () -> checkpoint(false).filter(seen -> seen.position().isAfter(before)).isPresent());
    return "job %s has read past %s".formatted(job.id(), before);
  }

  private String recognise() {
    Job job = jobs.get(current);
    require(
        cloud.jobs().named(current.region(), scratch.name()).stream()
            .anyMatch(listed -> listed.ref().equals(current)),
        "it is not listed");
    require(
        new Labels(scratch.deployment()).operationOf(job, scratch.name()).isPresent(),
        "its labels are " + job.labels());
    require(job.option(SourceParameters.NAME).isPresent(), "it hides " + SourceParameters.NAME);
    return "it has %d labels and %d options".formatted(job.labels().size(), job.options().size());
  }

  private String launchTwice() {
    JobRef second;
    try {
      second = jobs.send(stream("twice", new Launches.From(scratch.stream(true), start, false)));
    } catch (CloudException e) {
      require(e.status() == CloudException.Status.ALREADY_EXISTS, e.describe());
      return e.describe();
    }
    throw new Differs("it made job " + second.id());
  }

  private String update() {
    cloud.jobs().setBounds(current, WIDER, Optional.empty());
    return stillRunning();
  }

  private String echo() throws InterruptedException {
    require(
        poller.happens(
            scratch.spec().timeouts().update().plusMinutes(1),
            () -> jobs.get(current).bounds().equals(Optional.of(WIDER))),
        "it does not");
    return "it shows 1 to 2 workers";
  }

  private String drain() throws InterruptedException {
    cloud.jobs().drain(current);
    jobs.reach(current, JobState.DRAINED);
    return "the checkpoint is at "
        + checkpoint(false).orElseThrow(() -> new Differs("the checkpoint is gone")).position();
  }

  /** Each run of the step rewrites the version cell, and the job has run it once by now. */
  private String compareInitializations() throws InterruptedException {
    Optional<Instant> first = checkpoint(false).flatMap(Checkpoint::initializedAt);
    require(first.isPresent(), "there is no version cell to tell by");
    Duration watch = scratch.spec().recovery().holdTime();
    require(
        !poller.happens(
            watch, () -> !checkpoint(false).flatMap(Checkpoint::initializedAt).equals(first)),
        "the version cell was written again");
    return "the version cell stayed as it was for " + Durations.format(watch);
  }

  /** Until a job is older than the hold time, a lag that counts its age looks small too. */
  private String readSystemLag() throws InterruptedException {
    Duration hold = scratch.spec().recovery().holdTime();
    Instant old = poller.now().plus(hold);
    require(
        poller.happens(patience, () -> !samples(Metrics.Metric.SYSTEM_LAG, old).isEmpty()),
        "Monitoring has none");
    Duration lag = samples(Metrics.Metric.SYSTEM_LAG, old).get(0).asDuration();
    require(Times.longer(hold, lag), "it is " + Durations.format(lag));
    return "it is " + Durations.format(lag);
  }

  private String readWatermark() {
    require(!samples(Metrics.Metric.SYSTEM_LAG, start).isEmpty(), "there is no system lag");
    List<Instant> marks =
        samples(Metrics.Metric.WATERMARK_AGE, start).stream()
            .map(age -> age.time().minus(age.asDuration()))
            .toList();
    require(
        !marks.isEmpty() && marks.get(0).isAfter(marks.get(marks.size() - 1)),
        "the watermark stands still, or is not reported");
    return "the watermark is at " + marks.get(0);
  }

  private List<Sample> samples(Metrics.Metric metric, Instant since) {
    return poller.now().isAfter(since)
        ? cloud.metrics().read(metric, current, since, poller.now())
        : List.of();
  }

  private String validate() throws InterruptedException {
    jobs.reach(jobs.send(replacement("validate", false)), JobState.DONE);
    return stillRunning();
  }

  private String replace() throws InterruptedException {
    JobRef old = current;
    JobRef next = jobs.send(replacement("replace", true));
    jobs.await(next, "the old job was not replaced", () -> jobs.get(old).state().hasEnded());
    Job ended = jobs.get(old);
    require(
        ended.state() == JobState.UPDATED && ended.replacedBy().equals(Optional.of(next.id())),
        "the old job is %s, and names %s".formatted(ended.state(), ended.replacedBy()));
    return read(next);
  }

  private String probe() throws InterruptedException {
    // The probe compares with a minute ago, when the table has to have been there.
    poller.happens(patience, () -> poller.now().isAfter(start.plusSeconds(70)));
    Answer answer =
        new Probe(
                cloud.streams(),
                scratch.spec().source(),
                Optional.of(ScratchResources.RETENTION),
                poller::now)
            .ask(expired());
    require(answer instanceof Answer.Refused, answer.toString());
    return answer.toString();
  }

  private String startExpired() throws InterruptedException {
    require(scratch.endJobs(poller), "the last job could not be cancelled");
    JobRef job =
        jobs.send(stream("expired", new Launches.From(scratch.stream(true), expired(), false)));
    current = job;
    BooleanSupplier skipped =
        () -> checkpoint(true).filter(seen -> seen.position().isAfter(expired())).isPresent();
    boolean showed =
        poller.happens(patience, () -> skipped.getAsBoolean() || !jobs.errors(job).isEmpty());
    require(!skipped.getAsBoolean(), "it skipped ahead");
    require(showed, "it logged no error");
    return jobs.describe(job);
  }

  private String recogniseErrors() throws InterruptedException {
    require(
        poller.happens(
            patience,
            () ->
                jobs.get(current).state().hasEnded()
                    || jobs.errors(current).stream()
                        .anyMatch(error -> error.isFromWorker() && error.isFromConnector())),
        jobs.describe(current));
    return jobs.describe(current);
  }

  private Instant expired() {
    return start.minus(ScratchResources.RETENTION.multipliedBy(2));
  }

  private Launches.From from(boolean resume) {
    return new Launches.From(scratch.stream(false), start, resume);
  }

  private Action.Launch stream(String operation, Launches.From from) {
    return launches.stream(version, scratch.name(), operation, from, 1, 1);
  }

  private Action.Launch replacement(String operation, boolean validated) {
    return launches.replacement(
        new Replacement(validated, version, Attempt.of(operation, poller.now()), Optional.empty()),
        jobs.get(current),
        from(true),
        WIDER);
  }

  private String stillRunning() {
    require(jobs.get(current).state() == JobState.RUNNING, jobs.describe(current));
    return jobs.describe(current);
  }

  private Optional<Checkpoint> checkpoint(boolean expired) {
    return cloud.streams().checkpoint(scratch.spec().source(), scratch.stream(expired));
  }
}
