package dev.freshet.operator.checks;

import dev.freshet.api.input.Problem;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.text.Durations;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.ports.ChangeStreams;
import dev.freshet.operator.ports.Cloud;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The checks of a deploy, and some that would not stop one but that a person should know of. */
public final class PipelineChecks {
  private final Cloud cloud;
  private final Preflight preflight;

  public PipelineChecks(Deployment deployment, Cloud cloud) {
    this.cloud = cloud;
    this.preflight = new Preflight(deployment, cloud);
  }

  public List<Problem> examine(Spec spec) {
    List<Problem> findings = new ArrayList<>(preflight.check(spec).problems());
    Optional<ChangeStreams.Table> table =
        Checks.attempt(
            "source.table",
            new ArrayList<>(),
            () -> cloud.streams().table(spec.source().tableName()));
    table
        .flatMap(ChangeStreams.Table::retention)
        .ifPresent(retention -> checkRetention(spec, retention, findings));
    table.ifPresent(
        found -> {
          findings.addAll(FilterNames.check(spec, Optional.empty(), found::families));
          findings.addAll(WithheldColumns.check(spec.source(), Optional.empty(), cloud.streams()));
        });
    return findings;
  }

  public List<Problem> examine(PipelineRecord record) {
    List<Problem> findings = examine(record.spec());
    record
        .active()
        .flatMap(job -> Checks.attempt("job", findings, () -> cloud.jobs().get(record.ref(job))))
        .filter(job -> job.state() == JobState.RUNNING)
        .ifPresent(job -> checkJob(job, findings));
    return findings;
  }

  private static void checkRetention(Spec spec, Duration retention, List<Problem> findings) {
    Duration needed =
        spec.freshness()
            .target()
            .plus(spec.recovery().rewind())
            .plus(spec.recovery().launchMargin());
    if (Times.longer(needed, retention)) {
      findings.add(
          Problem.at(
              "source.table",
              "its retention of %s is less than the freshness target, rewind and launch margin together (%s); lengthen it"
                  .formatted(Durations.format(retention), Durations.format(needed))));
    }
  }

  // Freshet's own launches always have both, so these can fail only for a job that a person
  // started.
  private static void checkJob(Job job, List<Problem> findings) {
    if (Collections.disjoint(
        job.experiments(),
        List.of("use_runner_v2", "use_unified_worker", "enable_portable_runner"))) {
      findings.add(
          Problem.at(
              "job",
              "does not run on Runner v2, which the connector needs; restart it, and Freshet"
                  + " launches it so"));
    }
    if (!job.experiments().contains("enable_streaming_engine")
        && !job.option("enableStreamingEngine").equals(Optional.of("true"))) {
      findings.add(
          Problem.at(
              "job",
              "does not use Streaming Engine, so its bounds cannot move in flight; restart it, and"
                  + " Freshet launches it so"));
    }
  }
}
