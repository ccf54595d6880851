package dev.freshet.operator.selftest;

import static dev.freshet.operator.selftest.Differs.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.api.input.Document;
import dev.freshet.api.request.Stamp;
import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Comparison;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.decision.Action;
import dev.freshet.operator.policy.launch.Launches;
import dev.freshet.operator.policy.launch.TemplateSpec;
import dev.freshet.operator.ports.Resources;
import dev.freshet.operator.state.Attempt;
import dev.freshet.operator.state.Gaps;
import dev.freshet.operator.state.Verification;
import dev.freshet.operator.state.Version;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * The trials that send rows, each by the operator's own batch jobs. They run as a worker account,
 * so they also try its grants and its network.
 */
final class ScanTrials {
  private static final String ADDED = "added";

  private final ScratchResources scratch;
  private final TemplateSpec template;
  private final Poller poller;
  private final TrialJobs jobs;
  private final Launches launches;

  ScanTrials(ScratchResources scratch, TemplateSpec template, Poller poller) {
    this.scratch = scratch;
    this.template = template;
    this.poller = poller;
    // A batch job has to start and to finish.
    this.jobs =
        new TrialJobs(
            scratch, template, poller, scratch.spec().timeouts().launch().multipliedBy(2));
    this.launches = new Launches(scratch.deployment());
  }

  String fill() throws InterruptedException {
    Spec spec = scratch.specOf(Subject.BIGQUERY);
    scan(spec, "fill");
    return requireColumns(spec);
  }

  /** No stream runs, so the copy does not follow these three changes. */
  String compare() throws InterruptedException {
    Source source = scratch.spec().source();
    scratch.tables().deleteRow(source, SampleRows.key(0));
    scratch.tables().write(source, SampleRows.key(1), SampleRows.cells(SampleRows.COUNT + 1));
    scratch
        .tables()
        .write(source, SampleRows.key(SampleRows.COUNT), SampleRows.cells(SampleRows.COUNT));
    Comparison found = verify(scratch.specOf(Subject.BIGQUERY), "compare");
    require(
        found.missing() == 1
            && found.extra() == 1
            && found.different() == 1
            && found.matching() == SampleRows.COUNT - 2,
        "the copy " + found.describe());
    return "the copy " + found.describe();
  }

  String heal() throws InterruptedException {
    ObjectNode json = Json.MAPPER.valueToTree(scratch.specOf(Subject.BIGQUERY));
    json.withObject("/columns").putObject(ADDED).put("cell", SampleRows.TEXT);
    Spec wider = Document.of(json).read(scratch.deployment()::readSpec);
    scan(wider, "heal");
    requireColumns(wider);
    Comparison found = verify(wider, "healed");
    require(
        found.differences() == 0 && found.matching() == SampleRows.COUNT,
        "the copy " + found.describe());
    return "the copy " + found.describe();
  }

  /** The job is done only once its sink has taken every row. */
  String send(Subject subject) throws InterruptedException {
    return scan(scratch.specOf(subject), Text.of(subject));
  }

  private String scan(Spec spec, String operation) throws InterruptedException {
    // A worker refuses a time that its own clock has not reached.
    Instant asOf = poller.now().minusSeconds(60).truncatedTo(ChronoUnit.MILLIS);
    String seen =
        run(
            launches.backfill(
                new Gaps.Scan(
                    scratch.name(),
                    new Version(spec, template.summary()),
                    Stamp.NEVER,
                    Attempt.of(operation, asOf),
                    asOf,
                    List.of(),
                    false,
                    Optional.empty())));
    Resources resources = scratch.cloud().resources();
    scratch.deployment().deadLettersOf(spec).stream()
        .flatMap(folder -> resources.list(folder + Launches.BATCH_LETTERS).stream())
        .findFirst()
        .ifPresent(
            file -> {
              throw new Differs(
                  "the sink refused a row: " + reasonIn(resources.object(file.path())));
            });
    return seen;
  }

  private Comparison verify(Spec spec, String operation) throws InterruptedException {
    // Until then a query may miss the last rows, and the last changes would count as in flight.
    poller.happens(spec.sink().orElseThrow().staleness().multipliedBy(2), () -> false);
    Instant now = poller.now().truncatedTo(ChronoUnit.MILLIS);
    Verification.Run run =
        new Verification.Run(
            scratch.name(),
            new Version(spec, template.summary()),
            Stamp.NEVER,
            Attempt.of(operation, now),
            now,
            false,
            false,
            Optional.empty());
    run(launches.verification(run));
    return launches
        .reportOf(run)
        .flatMap(scratch.cloud().resources()::object)
        .map(report -> Json.read(report, Comparison.class))
        .orElseThrow(() -> new Differs("the job left no report"));
  }

  private String run(Action.Launch launch) throws InterruptedException {
    // All have one name, which the job of a failed trial may still hold.
    require(scratch.endJobs(poller), "the last job could not be cancelled");
    JobRef job = jobs.send(launch);
    jobs.reach(job, JobState.DONE);
    return jobs.describe(job);
  }

  private String requireColumns(Spec spec) {
    Resources.TableSchema table =
        scratch.copy().orElseThrow(() -> new Differs("the job made no table"));
    require(!table.primaryKey().isEmpty(), "the table has no primary key");
    spec.columns()
        .forEach(
            (name, column) ->
                require(
                    column.type().sql().equals(table.types().get(name)),
                    "the column %s is %s"
                        .formatted(name, table.types().getOrDefault(name, "missing"))));
    return "the table has its key and %d typed columns".formatted(spec.columns().size());
  }

  private static String reasonIn(Optional<String> letters) {
    return letters
        .flatMap(text -> text.lines().findFirst())
        .map(line -> Text.brief(Json.read(line, JsonNode.class).path("error_message").asText()))
        .orElse("its dead letter is gone");
  }
}
