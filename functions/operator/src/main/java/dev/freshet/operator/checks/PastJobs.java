package dev.freshet.operator.checks;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.input.Format;
import dev.freshet.api.input.Problem;
import dev.freshet.api.request.Stamp;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Gap;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.cloud.JobSummary;
import dev.freshet.operator.observe.JobFinder;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.requests.Findings;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.state.DesiredState;
import dev.freshet.operator.state.Operation;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import dev.freshet.operator.state.Version;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Looks for what a pipeline did that its record does not know, because the record was lost or
 * restored from a backup.
 */
final class PastJobs {
  /** Launches that failed before they read anything are passed over, up to this many. */
  private static final int MOST_EXAMINED = 50;

  private final Cloud cloud;
  private final StateStore store;
  private final Function<String, Optional<PipelineRecord>> copies;
  private final Labels labels;

  PastJobs(
      Cloud cloud,
      StateStore store,
      Function<String, Optional<PipelineRecord>> copies,
      Labels labels) {
    this.copies = copies;
    this.cloud = cloud;
    this.store = store;
    this.labels = labels;
  }

  /** Only the newest deploy or deletion that the copy of the record shows. */
  Findings.Past lastDecision(String pipeline) {
    return Findings.Past.of(
        0,
        List.of(),
        copies.apply(pipeline).map(copy -> copy.desired().decided()).orElse(Stamp.NEVER));
  }

  /** A job that a person names takes the place of any other. */
  Findings.Past before(Job adoptee, String pipeline, Optional<PipelineRecord> record) {
    List<Event> events = laterEvents(pipeline, record);
    long sequence =
        Math.max(
            lastSequence(events),
            labels.streamOperationOf(adoptee, pipeline).map(Operation::sequence).orElse(0L));
    return Findings.Past.of(sequence, openGaps(List.of(), events), Stamp.NEVER);
  }

  Findings.Past find(Spec spec, Optional<PipelineRecord> record, List<Problem> problems) {
    List<Event> events = laterEvents(spec.name(), record);
    Optional<PipelineRecord> copy =
        copies
            .apply(spec.name())
            .filter(
                found ->
                    record.isEmpty()
                        || record.get().isBehind()
                        || found.desired().decided().isAfter(record.get().desired().decided()));
    Optional<PipelineRecord> live = copy.filter(found -> !(found.phase() instanceof Phase.Deleted));
    long sequence =
        Math.max(
            lastSequence(events), copy.map(found -> found.outbox().nextSequence() - 1).orElse(0L));
    // An adopted job has a name of its own, which its successors keep.
    String jobName =
        copy.or(() -> record.filter(PipelineRecord::isBehind))
            .map(known -> known.stream().jobName())
            .orElse(spec.name());
    boolean leftNoTrace = record.isEmpty() && copy.isEmpty() && events.isEmpty();
    Optional<Findings.LastJob> last = Optional.empty();
    for (Supplier<Job> next : newestFirst(spec, jobName, record)) {
      Job job = next.get();
      Optional<Operation> operation = labels.streamOperationOf(job, spec.name());
      Optional<PipelineRecord> own = live.filter(known -> readsFor(known, job));
      boolean unknown =
          operation.isPresent()
              ? record.map(known -> labels.isUnknownTo(known, job)).orElse(true)
              : own.isPresent() && labels.operationOf(job, spec.name()).isEmpty();
      if ((unknown || (job.hidesLabels() && record.filter(known -> !known.isBehind()).isEmpty()))
          && isInTransit(job)) {
        problems.add(
            Problem.at(
                "name",
                "job %s is %s, and the state table has no record of it; send this again once that job runs or has ended, and cancel it if it does neither"
                    .formatted(job.ref().id(), job.state())));
        break;
      }
      if (unknown) {
        sequence = Math.max(sequence, operation.map(Operation::sequence).orElse(0L));
        Optional<Findings.LastJob> found =
            asLastJob(
                spec, job, own.or(() -> copy.filter(known -> wasDeletedAfter(known, job, spec))));
        if (found.isPresent() || !job.state().hasEnded()) {
          // Dataflow also remembers the jobs of a deployment that was destroyed, tables and all.
          last =
              checkSource(spec, job, own, found, problems)
                  .filter(
                      one ->
                          !(leftNoTrace && job.state().hasEnded() && one.checkpoint().isEmpty()));
          break;
        }
      }
    }
    Optional<PipelineRecord> same =
        live.filter(known -> known.stream().source().tableName().equals(spec.source().tableName()));
    return new Findings.Past(
        sequence,
        openGaps(same.map(known -> known.gaps().open()).orElse(List.of()), events),
        same.filter(known -> known.stream().history().widened()).isPresent(),
        last,
        same.map(known -> known.stream().owed()),
        copy.map(known -> known.desired().decided()).orElse(Stamp.NEVER),
        asked(same, last));
  }

  private Optional<DesiredState> asked(
      Optional<PipelineRecord> copy, Optional<Findings.LastJob> last) {
    return copy.filter(known -> last.filter(one -> labels.isUnknownTo(known, one.job())).isEmpty())
        .map(PipelineRecord::desired);
  }

  private List<Event> laterEvents(String pipeline, Optional<PipelineRecord> record) {
    return store.history(
        pipeline, record.map(known -> known.outbox().nextSequence() - 1).orElse(0L));
  }

  private static long lastSequence(List<Event> events) {
    return events.stream().mapToLong(Event::sequence).max().orElse(0);
  }

  /**
   * Jobs that have not ended come first, and by operation, since a launch that was given up can
   * land after the next.
   */
  private List<Supplier<Job>> newestFirst(
      Spec spec, String jobName, Optional<PipelineRecord> record) {
    Instant since =
        record
            .map(known -> known.stream().history().newest().time().minus(JobFinder.SKEW))
            .orElse(Instant.MIN);
    List<JobSummary> all = cloud.jobs().named(spec.region(), jobName);
    Stream<Supplier<Job>> unfinished =
        all.stream()
            .filter(job -> !job.state().hasEnded())
            .map(this::details)
            .sorted(
                Comparator.comparingLong(
                    job ->
                        -labels
                            .streamOperationOf(job, spec.name())
                            .map(Operation::sequence)
                            .orElse(Long.MAX_VALUE)))
            .map(job -> () -> job);
    Stream<Supplier<Job>> ended =
        all.stream()
            .filter(job -> job.state().hasEnded() && job.createdAt().isAfter(since))
            .sorted(Comparator.comparing(JobSummary::createdAt).reversed())
            .limit(MOST_EXAMINED)
            .map(job -> () -> details(job));
    return Stream.concat(unfinished, ended).toList();
  }

  private Job details(JobSummary job) {
    return JobFinder.details(job, cloud.jobs().get(job.ref()));
  }

  private static boolean isInTransit(Job job) {
    return !job.state().hasEnded() && job.state() != JobState.RUNNING;
  }

  /** Whether a job is the copy's own, or carries on its reading of the stream. */
  private static boolean readsFor(PipelineRecord copy, Job job) {
    return isJobOf(copy, job)
        || job.option(SourceParameters.NAME)
            .filter(name -> copy.phase().streamName().equals(Optional.of(name)))
            .isPresent();
  }

  /** Whether the copy is a tombstone, whose position is where that job ended. */
  private boolean wasDeletedAfter(PipelineRecord copy, Job job, Spec spec) {
    return copy.phase() instanceof Phase.Deleted
        && job.state().hasEnded()
        && !labels.isUnknownTo(copy, job)
        && copy.stream().source().tableName().equals(spec.source().tableName());
  }

  private static boolean isJobOf(PipelineRecord copy, Job job) {
    // One that shows no options never ran.
    return !job.options().isEmpty() && copy.active().map(copy::ref).equals(Optional.of(job.ref()));
  }

  /** A job that Freshet launched shows where it began, and its record's copy how far it got. */
  private Optional<Findings.LastJob> asLastJob(Spec spec, Job job, Optional<PipelineRecord> copy) {
    Optional<String> name =
        copy.flatMap(known -> known.phase().streamName())
            .or(() -> job.option(SourceParameters.NAME));
    Optional<Instant> start =
        labels
            .streamOperationOf(job, spec.name())
            .flatMap(unused -> job.option(SourceParameters.START))
            .flatMap(Format.TIME.parser());
    Optional<Position> position =
        copy.map(known -> known.stream().owed().deliveredTo(start.orElse(Instant.MIN)))
            .or(
                () ->
                    start.map(
                        time ->
                            new Position(
                                time,
                                job.isResumed() ? time.minus(spec.recovery().rewind()) : time)));
    if (name.isEmpty() || position.isEmpty()) {
      return Optional.empty();
    }
    // While a rollback waits, the copy has gone back to a version that its job does not run.
    Optional<Version> version =
        copy.filter(
                known ->
                    known.stream().isGood()
                        && ((isJobOf(known, job) && known.desired().pendingRestart().isEmpty())
                            || Labels.runs(job, known.stream().applied())))
            .map(known -> known.stream().applied());
    return Optional.of(
        new Findings.LastJob(
            job,
            name.get(),
            position.get(),
            cloud.streams().checkpoint(spec.source(), name.get()),
            version));
  }

  /** A job that has ended, and read another table, has nothing to do with this spec. */
  private static Optional<Findings.LastJob> checkSource(
      Spec spec,
      Job job,
      Optional<PipelineRecord> copy,
      Optional<Findings.LastJob> last,
      List<Problem> problems) {
    Map<String, String> source = SourceParameters.of(spec.source());
    // An adopted job may leave to its defaults what Freshet always gives.
    Map<String, String> read =
        copy.map(known -> SourceParameters.of(known.stream().source())).orElse(job.options());
    Predicate<String> same = name -> Objects.equals(read.get(name), source.get(name));
    boolean sameTable =
        Stream.of(SourceParameters.PROJECT, SourceParameters.INSTANCE, SourceParameters.TABLE)
            .allMatch(same);
    if (!job.state().hasEnded()
        && !(sameTable
            && last.isPresent()
            && Stream.of(SourceParameters.METADATA_INSTANCE, SourceParameters.METADATA_TABLE)
                .allMatch(same))) {
      problems.add(
          Problem.at(
              "source",
              "is not that of job %s, which ran this pipeline when its record was lost; give that job's table and metadata table, or drain it first"
                  .formatted(job.ref().id())));
    }
    return last.filter(unused -> sameTable);
  }

  private static List<Gap> openGaps(List<Gap> copied, List<Event> events) {
    Map<Object, Gap> open = new LinkedHashMap<>();
    copied.forEach(gap -> open.put(gap.id(), gap));
    for (Event event : events) {
      Map<String, Object> details = event.details();
      if (event.type() == EventType.GAP) {
        String id = String.valueOf(details.get("gapId"));
        open.put(
            id,
            new Gap(
                id,
                Instant.parse(String.valueOf(details.get("from"))),
                Instant.parse(String.valueOf(details.get("to"))),
                false));
      } else if (event.type() == EventType.BACKFILLED
          && details.get("gapIds") instanceof List<?> closed) {
        closed.forEach(open::remove);
      }
    }
    return List.copyOf(open.values());
  }
}
