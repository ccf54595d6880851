package dev.freshet.operator.policy.scaling;

import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.Peak;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.spec.Workers;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.operator.state.ScalingMemory;
import dev.freshet.operator.state.ScalingMemory.Change;
import dev.freshet.operator.state.ScalingMemory.Limit;
import dev.freshet.operator.state.ScalingMemory.Mark;
import dev.freshet.operator.state.ScalingMemory.Track;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Chooses worker bounds within the spec's limits, as a pure function: estimate, diagnose, plan,
 * learn.
 */
public final class Controller {
  /** In cooldowns: six hours by default. */
  private static final double CHANGE_MEMORY = 72;

  /** The highest that Dataflow takes. */
  private static final double HINT = 0.9;

  private Controller() {}

  /** The bounds that a memory stands for. */
  public static Bounds bounds(Spec spec, ScalingMemory memory, Instant now) {
    return memory.bounds().orElse(Planner.OPEN).within(limits(spec, memory, now));
  }

  public static double hint(Spec spec) {
    return spec.workers().utilizationHint().orElse(HINT);
  }

  /**
   * A new job starts with the usual fleet, and has the spec's maximum until it has been measured.
   */
  public static ScalingMemory atLaunch(ScalingMemory memory) {
    int usual = (int) Math.ceil(memory.habits().usualLoad());
    return afresh(
        memory, Optional.of(new Bounds(usual, Workers.CEILING)).filter(unused -> usual > 1));
  }

  /**
   * A stream sleeps only if one worker outruns it. With room for more, Dataflow would take the
   * planned backlog for an emergency.
   */
  public static ScalingMemory atWake(ScalingMemory memory) {
    return afresh(memory, Optional.of(new Bounds(1, 1)));
  }

  private static ScalingMemory afresh(ScalingMemory memory, Optional<Bounds> bounds) {
    return new ScalingMemory(
        Diagnosis.STARTING,
        memory.habits().usualLoad(),
        bounds,
        new Change(Instant.EPOCH, 0, memory.change().refusedAt(), 0),
        0,
        Track.NONE,
        memory.limit().filter(found -> found.partitions().isPresent()),
        memory.habits());
  }

  public static Advice advise(Spec spec, ScalingMemory memory, Situation seen) {
    Instant now = seen.now();
    Estimate estimate = new Estimate(spec, memory, seen);
    Diagnosis condition = LagCauses.of(estimate, spec.workers().max());
    Bounds present = bounds(spec, memory, now);
    Planner.Plan plan = new Planner(estimate, present).plan(condition);
    Optional<Bounds> moved =
        plan.next().filter(next -> !next.within(limits(spec, memory, now)).equals(present));
    // The maximum outlasts a scheduled peak, until the load shows that it can go.
    Optional<Bounds> kept =
        moved
            .or(memory::bounds)
            .map(next -> new Bounds(next.min(), Math.max(next.max(), scheduled(spec, now))));
    return new Advice(
        new ScalingMemory(
            condition,
            estimate.load,
            kept,
            change(estimate, moved.isPresent()),
            plan.idleWorkerSeconds(),
            estimate.track,
            estimate.limit,
            new Learner(estimate).learn()),
        estimate,
        plan.needed());
  }

  /**
   * For while others choose the bounds. The controller's own are dropped, since the load that they
   * fitted may be gone by the time that it has a say again.
   */
  static ScalingMemory diagnose(Spec spec, ScalingMemory memory, Situation seen) {
    Estimate estimate = new Estimate(spec, memory, seen);
    return new ScalingMemory(
        LagCauses.of(estimate, seen.sent().max()),
        estimate.load,
        Optional.empty(),
        memory.change(),
        0,
        estimate.track,
        estimate.limit,
        new Learner(estimate).learn());
  }

  /** The minimum of the peaks in force, or due by the time that workers could start; else zero. */
  static int scheduled(Spec spec, Instant now) {
    int min = 0;
    for (Peak peak : spec.scaling().peaks().values()) {
      if (peak.covers(now) || peak.covers(now.plus(spec.scaling().cooldown()))) {
        min = Math.max(min, peak.min());
      }
    }
    return min;
  }

  /** The spec's limits, with the minimum of any scheduled peak. */
  static Bounds limits(Spec spec, ScalingMemory memory, Instant now) {
    return new Bounds(
        Math.max(spec.workers().limits().min(), acceptable(scheduled(spec, now), memory, now)),
        spec.workers().max());
  }

  /** Every worker that can help, as fast as Dataflow will give them. */
  static Bounds utmost(Spec spec, ScalingMemory memory, Instant now) {
    int all = memory.limit().map(Limit::usefulWorkers).orElse(Workers.CEILING);
    return new Bounds(acceptable(all, memory, now), all).within(spec.workers().limits());
  }

  private static int acceptable(int min, ScalingMemory memory, Instant now) {
    List<Mark> marks = memory.track().marks();
    return memory.change().isWary(now)
        ? Math.min(min, marks.isEmpty() ? 1 : 2 * marks.get(0).workers())
        : min;
  }

  private static Change change(Estimate estimate, boolean moved) {
    Change last = estimate.memory.change();
    Instant now = estimate.seen.now();
    double elapsed = Seconds.between(estimate.memory.track().seenAt(), now);
    double recent = last.recent() / (1 + elapsed / (CHANGE_MEMORY * estimate.cooldown));
    // A call that failed may have met an outage. Its caller notes those that were refusals.
    boolean ignored = estimate.fleet.refused() && !estimate.seen.refused();
    Instant refusedAt = ignored ? now : last.refusedAt();
    return moved
        ? new Change(now, estimate.fleet.least(), refusedAt, recent + 1)
        : new Change(last.at(), last.workers(), refusedAt, recent);
  }
}
