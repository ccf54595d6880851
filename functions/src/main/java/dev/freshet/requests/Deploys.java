package dev.freshet.requests;

import com.google.common.collect.ImmutableMap;
import dev.freshet.cloud.Job;
import dev.freshet.input.Format;
import dev.freshet.input.Text;
import dev.freshet.launch.Labels;
import dev.freshet.lifecycle.Removal;
import dev.freshet.lifecycle.Strays;
import dev.freshet.rollout.Change;
import dev.freshet.rollout.Trial;
import dev.freshet.spec.SourceParameters;
import dev.freshet.spec.Spec;
import dev.freshet.state.Attempt;
import dev.freshet.state.Cause;
import dev.freshet.state.Concern;
import dev.freshet.state.Feed;
import dev.freshet.state.Gaps;
import dev.freshet.state.Origin;
import dev.freshet.state.Outbox;
import dev.freshet.state.Outlook;
import dev.freshet.state.Phase;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.Position;
import dev.freshet.state.Stamped;
import dev.freshet.state.Version;
import dev.freshet.state.Wishes;
import dev.freshet.time.Times;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The two requests that carry a spec. */
final class Deploys {
  /** Keeps a plan well inside the size of an event. */
  private static final int MOST_DIFFERENCES = 100;

  private final Labels labels;

  Deploys(Labels labels) {
    this.labels = labels;
  }

  Verdict deploy(Optional<PipelineRecord> existing, Stamped<Version> wanted, Instant now) {
    if (isSuperseded(existing, wanted)) {
      return Verdict.superseded(existing.orElseThrow());
    }
    Spec spec = wanted.value().spec();
    // The publish time, and not the time of delivery, so that a redelivery picks the same start.
    Instant start =
        spec.source().startTime().orElse(wanted.stamp().time().truncatedTo(ChronoUnit.MILLIS));
    if (existing.isEmpty() || existing.get().phase() instanceof Phase.Deleted) {
      PipelineRecord record =
          create(
              existing,
              wanted,
              Feed.first(spec.name(), wanted.value(), Position.exactly(start)),
              new Phase.Waiting(Cause.DEPLOY, now));
      return Verdict.accepted(
              withFirstBackfill(record),
              "Pipeline %s reads %s from %s%s"
                  .formatted(
                      spec.name(),
                      spec.source().tableName().path(),
                      start,
                      sinceDeletion(existing, spec, start) + whileSuspended(record)))
          .with("path", "create");
    }
    PipelineRecord record = existing.get();
    if (record.wishes().rolledBack().isAfter(wanted.stamp()) && !record.wishes().isDeleted()) {
      // Its spec has been overruled, but it still outranks any older deletion that is on its way.
      return Verdict.superseded(
          record.with(
              record.wishes().withSpec(new Stamped<>(record.wishes().version(), wanted.stamp()))));
    }
    Change change = Change.between(record.feed().applied(), wanted.value());
    if (change.path() == Change.Path.REFUSED) {
      return describe(Verdict.rejected(record, "", change.explain()), change);
    }
    Feed feed = record.feed();
    boolean movesStart =
        spec.source().startTime().isPresent()
            && !spec.source().startTime().equals(record.spec().source().startTime());
    boolean started = feed.reader().name().isPresent();
    PipelineRecord next = Trial.applyInPlace(record.with(record.wishes().withSpec(wanted)));
    if (!started && !spec.source().startTime().equals(record.spec().source().startTime())) {
      next = next.with(next.feed().with(Position.exactly(start)));
    }
    if (change.needsNewJob() && record.phase() instanceof Phase.Waiting waiting) {
      next =
          next.with(new Phase.Waiting(waiting.cause(), now))
              .with(next.feed().with(feed.streak().forgiven()))
              .clear(Concern.STARTS_FAIL);
    }
    String path =
        change.needsNewJob() && record.phase() instanceof Phase.Waiting
            ? "The change to %s applies to the next job".formatted(change.cause())
            : change.explain();
    String aside =
        movesStart && started
            ? "; source.startTime counts only for a first start, so use restart with a time to move"
                + " the position"
            : "";
    return describe(Verdict.accepted(next, path + aside + whileSuspended(next)), change);
  }

  Verdict adopt(
      Optional<PipelineRecord> existing,
      Stamped<Version> wanted,
      Findings.Adoptee adoptee,
      Instant now) {
    if (isSuperseded(existing, wanted)) {
      return Verdict.superseded(existing.orElseThrow());
    }
    Spec spec = wanted.value().spec();
    // A pipeline that is waiting for its first job has no position of its own to lose.
    Optional<PipelineRecord> live =
        existing.filter(
            record ->
                !(record.phase() instanceof Phase.Deleted)
                    && record.feed().reader().name().isPresent());
    if (live.isPresent()) {
      return Verdict.rejected(
          live.get(),
          "pipeline.name",
          "%s already has a stream of its own; choose another name, or delete it first"
              .formatted(spec.name()));
    }
    Job job = adoptee.job();
    if (existing.filter(record -> Strays.isStray(labels, record, job)).isPresent()) {
      return Verdict.rejected(
          existing.get(),
          "jobId",
          "job %s belongs to an operation that was given up, and is being cancelled; deploy instead"
              .formatted(job.ref().id()));
    }
    Instant checkpoint = adoptee.checkpoint().position();
    Instant floor =
        job.option(SourceParameters.START)
            .flatMap(Format.TIME.parser())
            .filter(start -> !start.isAfter(checkpoint))
            .orElse(Instant.EPOCH);
    Feed feed =
        Feed.first(
            job.name(),
            wanted.value(),
            Position.exactly(floor).deliveredTo(checkpoint.minus(spec.recovery().holdTime())));
    PipelineRecord record =
        create(
            existing,
            wanted,
            feed.with(feed.reader().renamed(Optional.of(adoptee.streamName())).flowed()),
            adopted(existing, spec, job, checkpoint, now));
    return Verdict.accepted(
        record.with(record.feed().reclaiming(record.active().orElseThrow().attempt().operation())),
        "Freshet takes over job %s, which reads under the name %s and is at %s%s"
            .formatted(
                job.ref().id(),
                adoptee.streamName(),
                checkpoint,
                record.wishes().isSuspended()
                    ? "; the pipeline is suspended, so the job is drained"
                    : ""));
  }

  private Phase.Active adopted(
      Optional<PipelineRecord> earlier, Spec spec, Job job, Instant checkpoint, Instant now) {
    boolean resumed = job.option(SourceParameters.RESUME).map(Boolean::parseBoolean).orElse(false);
    Phase.Active fresh =
        Phase.Active.of(
            job.ref().id(),
            Attempt.of(labels.operationOf(job, spec.name()).orElse("adopted"), now),
            new Origin(Cause.ADOPTION, checkpoint, resumed),
            job.bounds().orElse(spec.workers().limits()));
    // The stream may have been switched off and on again between the checkpoint and now.
    Phase.Active active = fresh.with(fresh.health().unbroken(checkpoint));
    return earlier
        .flatMap(record -> record.feed().unanswered())
        .filter(calls -> calls.jobId().equals(job.ref().id()))
        .filter(calls -> !Times.passed(Removal.VIGIL, calls.at(), now))
        .map(calls -> calls.carryOverTo(active))
        .orElse(active);
  }

  private static boolean isSuperseded(Optional<PipelineRecord> existing, Stamped<Version> wanted) {
    return existing
        .map(PipelineRecord::wishes)
        .filter(
            wishes ->
                wishes.spec().stamp().isAfter(wanted.stamp())
                    || wishes.deletion().stamp().isAfter(wanted.stamp()))
        .isPresent();
  }

  /** Over a tombstone, the order of requests and the numbering of events and jobs carry on. */
  private static PipelineRecord create(
      Optional<PipelineRecord> earlier, Stamped<Version> wanted, Feed feed, Phase phase) {
    return new PipelineRecord(
        earlier
            .map(record -> record.wishes().withSpec(wanted))
            .orElse(Wishes.first(wanted.value(), wanted.stamp())),
        phase,
        earlier.map(record -> feed.withReleasesOf(record.feed())).orElse(feed),
        new Gaps(
            List.of(),
            Gaps.Demand.NONE,
            Optional.empty(),
            earlier.map(record -> record.gaps().scans()).orElse(0)),
        Outlook.NONE,
        earlier.map(PipelineRecord::outbox).orElse(Outbox.EMPTY));
  }

  private static PipelineRecord withFirstBackfill(PipelineRecord record) {
    return record.spec().backfill().atFirstDeploy()
        ? record.with(record.gaps().with(Gaps.Demand.NONE.as(Gaps.Demand.Kind.FIRST_DEPLOY)))
        : record;
  }

  private static String sinceDeletion(Optional<PipelineRecord> earlier, Spec spec, Instant start) {
    return earlier
        .map(PipelineRecord::feed)
        .filter(
            feed ->
                feed.source().tableName().equals(spec.source().tableName())
                    && feed.position().delivered().isBefore(start))
        .map(
            feed ->
                "; the deleted pipeline of this name had delivered up to %s, and what lies between is not read"
                    .formatted(feed.position().delivered()))
        .orElse("");
  }

  private static String whileSuspended(PipelineRecord record) {
    return record.wishes().isSuspended()
        ? "; the pipeline stays suspended until it is resumed"
        : "";
  }

  private static Verdict describe(Verdict verdict, Change change) {
    List<Map<String, String>> differences =
        change.differences().stream()
            .limit(MOST_DIFFERENCES)
            .<Map<String, String>>map(
                one ->
                    ImmutableMap.of(
                        "field",
                        one.field(),
                        "from",
                        Text.brief(one.from()),
                        "to",
                        Text.brief(one.to())))
            .toList();
    return verdict.with("path", Text.of(change.path())).with("differences", differences);
  }
}
