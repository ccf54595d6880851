package dev.freshet.operator.policy.scaling;

import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.time.Times;
import java.util.List;

/** Tells why a stream lags. Any cause that workers cannot cure needs positive evidence. */
final class LagCauses {
  private LagCauses() {}

  /**
   * @param most the workers that the job may be given
   */
  static Diagnosis of(Estimate estimate, int most) {
    if (!Times.passed(
        estimate.spec.scaling().warmUp(), estimate.seen.flowingSince(), estimate.seen.now())) {
      return Diagnosis.STARTING;
    }
    if (estimate.isOnSchedule()) {
      return Diagnosis.BEHIND;
    }
    Diagnosis cause = estimate.standsStill() ? ofStandstill(estimate) : ofMotion(estimate, most);
    return cause == Diagnosis.TOO_FEW_WORKERS && estimate.isBigtableBusy()
        ? Diagnosis.BIGTABLE_BUSY
        : cause;
  }

  /**
   * In a stall the readers go on, and only the watermark waits. Only samples taken since it stopped
   * can tell that from a flood.
   */
  private static Diagnosis ofStandstill(Estimate estimate) {
    if (estimate.usage.isEmpty()) {
      return Diagnosis.UNKNOWN;
    }
    List<Usage> since =
        Usage.between(estimate.usage, estimate.motion.marks().get(0).at(), estimate.seen.now());
    if (since.size() < 2) {
      return Diagnosis.BEHIND;
    }
    if (estimate.oneWorkerPerPartition(since) && hasJumped(estimate, Usage.ofOneFleet(since))) {
      return Diagnosis.TOO_FEW_PARTITIONS;
    }
    if (mayBeFull(estimate, Usage.ofOneFleet(since))) {
      return Diagnosis.TOO_FEW_WORKERS;
    }

    int tokens = estimate.track.tokens();
    return tokens != 0 && tokens == estimate.memory.track().tokens()
        ? Diagnosis.SINK_DOWN
        : Diagnosis.REPLICATION_STALL;
  }

  /** Workers that were never seen behind a backlog may be full at half of the guessed CPU use. */
  private static boolean mayBeFull(Estimate estimate, List<Usage> usage) {
    double share = estimate.cpu.share(Usage.cpu(usage));
    if (estimate.memory.condition() == Diagnosis.TOO_FEW_WORKERS && usage.size() < 3) {
      // The first sample of a new fleet may show the pause in which the work was shared out again.
      return estimate.cpu.share(usage.get(0).cpu()) > (usage.size() == 1 ? 0.4 : Cpu.SPARE_BELOW);
    }
    if (usage.size() < 2) {
      return false;
    }
    if (estimate.habits().fullCpu().isEmpty()) {
      return share > 0.5 && (estimate.isStale() || share > Cpu.FULL_ABOVE);
    }
    boolean jumped = estimate.grewInStandstill() || hasJumped(estimate, usage);
    // A stall is a hypothesis too, which a stale stream with little to spare tests again.
    if (Math.min(estimate.staleFor(), estimate.fleet.sinceChange()) > 2.5 * estimate.cooldown
        && share > 0.85) {
      return true;
    }
    return share > (jumped ? Cpu.SPARE_BELOW : Cpu.FULL_ABOVE);
  }

  /** A stall leaves the work as it was. */
  private static boolean hasJumped(Estimate estimate, List<Usage> usage) {
    return estimate.cpu.busy(usage) > 1.5 * estimate.habits().usualLoad();
  }

  private static Diagnosis ofMotion(Estimate estimate, int most) {
    Motion motion = estimate.motion;
    if (!motion.hasPace()) {
      return Diagnosis.UNKNOWN;
    }
    Sizes sizes = new Sizes(estimate);
    if (estimate.behind
        && estimate.limit.filter(found -> found.partitions().isEmpty()).isPresent()) {
      return Diagnosis.SLOW_SINK;
    }
    if (estimate.behind && sizes.callsForMore()) {
      return ofBacklog(estimate, most);
    }
    if (!estimate.isSure()) {
      return Diagnosis.UNKNOWN;
    }
    if (motion.hotPartitions() > 0) {
      return Diagnosis.HOT_PARTITION;
    }
    return motion.lag() > sizes.growAbove() || estimate.isStale()
        ? Diagnosis.BEHIND
        : Diagnosis.HEALTHY;
  }

  /** With no room left to try more workers, CPU use is the only evidence. */
  private static Diagnosis ofBacklog(Estimate estimate, int most) {
    int workers = estimate.fleet.least();
    boolean noRoom = workers >= Math.min(most, estimate.usefulWorkers());
    if (noRoom && estimate.idlesBehindBacklog() && estimate.habits().fullCpu().isPresent()) {
      return estimate.oneWorkerPerPartition() ? Diagnosis.TOO_FEW_PARTITIONS : Diagnosis.SLOW_SINK;
    }
    return workers >= estimate.usefulWorkers()
        ? Diagnosis.TOO_FEW_PARTITIONS
        : Diagnosis.TOO_FEW_WORKERS;
  }
}
