package dev.freshet.operator.policy.requests;

import dev.freshet.api.input.Problem;
import dev.freshet.api.spec.Coverage;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.spec.TemplateParameters;
import dev.freshet.api.spec.UpgradePath;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.policy.launch.Labels;
import dev.freshet.operator.policy.rollout.VersionDiff;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import dev.freshet.operator.state.Restart;
import dev.freshet.operator.state.Stamped;
import dev.freshet.operator.state.StreamState;
import dev.freshet.operator.state.Version;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Makes a record for the last job of a pipeline whose own record was lost or restored. */
final class TakeBack {
  private final Optional<PipelineRecord> earlier;
  private final Stamped<Version> wanted;
  private final Spec spec;
  private final Findings.LastJob last;
  private final Job job;
  private final boolean wasWidened;
  private final Labels labels;
  private final Creation creation;
  private final Instant now;

  TakeBack(
      Optional<PipelineRecord> earlier,
      Stamped<Version> wanted,
      Findings findings,
      Labels labels,
      Instant now) {
    this.earlier = earlier;
    this.wanted = wanted;
    this.spec = wanted.value().spec();
    this.last = findings.past().lastJob().orElseThrow();
    this.job = last.job();
    this.wasWidened = findings.past().widened();
    this.labels = labels;
    this.creation = new Creation(earlier, wanted, findings, labels, now);
    this.now = now;
  }

  Verdict verdict() {
    Coverage had = Coverage.of(new TemplateParameters(job.options(), spec.source().project()));
    if (predatesJob() && Coverage.of(spec).sendsMoreThan(had)) {
      return Verdict.rejected(
          earlier,
          List.of(
              Problem.at(
                  "source",
                  "is older than job %s, of which the state table has no record, and would send what that job leaves out; deploy the present spec"
                      .formatted(job.ref().id()))));
    }
    Optional<Version> version = version();
    // With the job's version, any change is an upgrade like another. Without, there is no way back.
    PipelineRecord record =
        create(version.orElse(wanted.value()), version.isEmpty() && !had.covers(Coverage.of(spec)));
    Instant delivered = last.position().delivered();
    if (job.state().hasEnded()) {
      Phase.Waiting.LastJob ended = new Phase.Waiting.LastJob(last.streamName(), false);
      return accepted(
          record.with(new Phase.Waiting(Cause.RESTART, now, Optional.of(ended), Optional.empty())),
          "the next job reads again from " + delivered);
    }
    Instant read = last.checkpoint().map(Checkpoint::position).orElse(delivered);
    record = creation.takeOver(record, job, last.streamName(), read, delivered);
    if (version.isEmpty()) {
      Restart upgrade = new Restart(Cause.UPGRADE, Optional.empty());
      return accepted(
          record.with(record.desired().restarting(Optional.of(upgrade))),
          "Freshet takes it back, and drains it to start this spec");
    }
    boolean upgrades = VersionDiff.between(version.get(), wanted.value()).needsNewJob();
    return accepted(
        record, "Freshet takes it back" + (upgrades ? ", and upgrades it to this spec" : ""));
  }

  private Optional<Version> version() {
    return Labels.runs(job, wanted.value())
        ? Optional.of(wanted.value())
        : last.version()
            .filter(ran -> VersionDiff.between(ran, wanted.value()).path() != UpgradePath.REFUSED);
  }

  private boolean predatesJob() {
    return labels
        .streamOperationOf(job, spec.name())
        .filter(operation -> wanted.stamp().time().isBefore(operation.time()))
        .isPresent();
  }

  private PipelineRecord create(Version applied, boolean widened) {
    Instant delivered = last.position().delivered();
    Instant floor = creation.notBeforeTheStream(last.position().floor(), delivered);
    PipelineRecord created = creation.create(job.name(), new Position(delivered, floor), delivered);
    StreamState stream = created.stream();
    return creation.afterLoss(
        created.with(
            stream
                .with(applied)
                .with(stream.history().flowed().withWidened(widened || wasWidened))));
  }

  private Verdict accepted(PipelineRecord record, String step) {
    return Verdict.accepted(
            record,
            "The state table has lost track of job %s, so %s%s"
                .formatted(job.ref().id(), step, Deploys.whileSuspended(record)))
        .with("path", "take-back");
  }
}
