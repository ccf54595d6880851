package dev.freshet.operator.policy.scaling;

import dev.freshet.api.event.EventType;
import dev.freshet.api.request.Pin;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.Scaling;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.text.Text;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Obstacle.Bottleneck;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.ScalingMemory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

/** Decides what a job's bounds should be: a pin first, then the mode, retention, the controller. */
final class Targets {
  /** The reason opens the sentence that announces a change, or stands alone if there is none. */
  record Target(PipelineRecord record, Bounds bounds, String reason, Map<String, Number> figures) {
    Target(PipelineRecord record, Bounds bounds, String reason) {
      this(record, bounds, reason, Map.of());
    }

    /** The reason and its figures, followed by what comes of them. */
    EventDraft event(EventType type, String outcome) {
      EventDraft event = EventDraft.of(type, reason + ", so " + outcome + ".");
      for (Map.Entry<String, Number> figure : figures.entrySet()) {
        event = event.with(figure.getKey(), figure.getValue());
      }
      return figures.isEmpty()
          ? event
          : event.with("diagnosis", Text.of(record.observed().scaling().condition()));
    }
  }

  private Targets() {}

  /** The bounds that the record calls for, with no new reading taken into account. */
  static Target standing(PipelineRecord record, Instant now) {
    Spec spec = record.spec();
    Optional<Pin> pin = record.desired().pinAt(now);
    if (pin.isPresent()) {
      return new Target(
          record,
          pin.get().bounds(),
          "The bounds are pinned until " + pin.get().until().truncatedTo(ChronoUnit.SECONDS));
    }
    if (spec.scaling().mode() != Scaling.Mode.AUTO) {
      return new Target(
          record,
          spec.workers().limits(),
          "Scaling is set to %s, which leaves Dataflow the spec's limits"
              .formatted(Text.of(spec.scaling().mode())));
    }
    ScalingMemory memory = record.observed().scaling();
    // More workers help only a stream that moves at all.
    if (record.observed().forecast().isAtRisk()
        && record.observed().forecast().pace().orElse(0.0) > 0) {

      return new Target(
          record,
          Controller.utmost(spec, memory, now),
          "Retention is at risk, which calls for every worker that can help");
    }
    int scheduled = Controller.scheduled(spec, now);
    Bounds bounds = Controller.bounds(spec, memory, now);
    if (scheduled > 0) {
      return new Target(record, bounds, "A scheduled peak calls for at least " + scheduled);
    }
    return new Target(
        record,
        bounds,
        memory.bounds().isEmpty()
            ? "No pin, peak or risk to retention applies, which leaves Dataflow the spec's limits"
            : "No pin, peak or risk to retention applies, and the load as last measured calls for %s within the spec's %s"
                .formatted(bounds, spec.workers().limits()));
  }

  static Target choose(PipelineRecord record, Phase.Active job, Observation seen) {
    Spec spec = record.spec();
    Instant now = seen.now();
    ScalingMemory memory = record.observed().scaling();
    if (!job.progress().isFlowing()
        || spec.scaling().mode() == Scaling.Mode.OFF
        || record.desired().pinAt(now).isPresent()) {
      ScalingMemory next =
          job.progress().isFlowing()
              ? Controller.diagnose(spec, memory, situation(job, seen))
              : memory.undiagnosed();
      return standing(
          record.with(record.observed().with(next)).with(Bottleneck.class, Optional.empty()), now);
    }
    Advice advice = Controller.advise(spec, memory, situation(job, seen));
    PipelineRecord advised =
        noteBottleneck(record.with(record.observed().with(advice.memory())), job, advice);
    Bounds proposed = Controller.bounds(spec, advice.memory(), now);
    Target proposal = new Target(advised, proposed, advice.reason(), advice.figures());
    boolean moves = !proposed.equals(Controller.bounds(spec, memory, now));
    if (spec.scaling().mode() == Scaling.Mode.ADVISE) {
      EventDraft event =
          proposal
              .event(
                  EventType.ADVISED,
                  "the bounds would move to " + proposed + " if scaling were auto")
              .with(proposed);
      return standing(moves ? advised.announce(event, now) : advised, now);
    }
    Target standing = standing(advised, now);
    boolean controllerExplains =
        standing.bounds().equals(proposed) && (moves || proposed.equals(job.sizing().bounds()));
    return controllerExplains ? proposal : standing;
  }

  /**
   * A bottleneck stands until the target is met again, so a wavering diagnosis calls no one twice.
   */
  private static PipelineRecord noteBottleneck(
      PipelineRecord record, Phase.Active job, Advice advice) {
    if (!advice.stale() || record.spec().scaling().mode() != Scaling.Mode.AUTO) {
      return record.with(Bottleneck.class, Optional.empty());
    }
    boolean atMaximum = advice.memory().condition() == Diagnosis.TOO_FEW_WORKERS;
    return advice
        .remedy()
        .map(
            remedy -> new Bottleneck(job.jobId(), atMaximum, advice.reason() + "; " + remedy + "."))
        // The cause may have changed, so only the matter stands, and not its old words.
        .or(
            () ->
                record
                    .observed()
                    .find(Bottleneck.class)
                    .map(
                        old ->
                            new Bottleneck(
                                old.jobId(),
                                old.atMaximum(),
                                advice.reason()
                                    + "; this clears once the stream meets its target.")))
        .map(found -> record.with(Bottleneck.class, Optional.of(found)))
        .orElse(record);
  }

  private static Situation situation(Phase.Active job, Observation seen) {
    return new Situation(
        seen.now(),
        job.progress().flowingSince().orElseThrow(),
        job.isCatchingUp(),
        job.sizing().bounds(),
        job.sizing().sentAt().isPresent() && !job.sizing().acknowledged(),
        Reading.seen(seen.job().checkpoint()),
        seen.job().load());
  }
}
