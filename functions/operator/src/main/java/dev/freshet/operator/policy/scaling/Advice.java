package dev.freshet.operator.policy.scaling;

import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.state.ScalingMemory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The controller's next memory, and its reasons in words. */
public final class Advice {
  /** A stream that will meet its target within so many times {@code catchUp} needs no person. */
  private static final int GOOD_TIME = 8;

  private final ScalingMemory memory;
  private final Estimate estimate;
  private final Motion motion;
  private final int needed;

  Advice(ScalingMemory memory, Estimate estimate, int needed) {
    this.memory = memory;
    this.estimate = estimate;
    this.motion = estimate.motion;
    this.needed = needed;
  }

  public ScalingMemory memory() {
    return memory;
  }

  /** Whether the stream is not known to be within its target. */
  public boolean stale() {
    return estimate.isStale();
  }

  /** A sentence without its full stop. */
  public String reason() {
    double freshness = motion.freshness();
    return "Freshness is "
        + (Double.isNaN(freshness) ? "unknown" : Seconds.text(freshness))
        + cause();
  }

  /** What a person can do, when the stream misses its target and Freshet cannot help. */
  public Optional<String> remedy() {
    if (!stale()
        || memory.condition() != estimate.memory.condition()
        || (motion.still() > 0 && !estimate.standsStill())
        || isCatchingUp()) {
      return Optional.empty();
    }
    return memory.condition() == Diagnosis.TOO_FEW_WORKERS
        ? higherMaximum().filter(unused -> outlastsABurst())
        : memory.condition().remedy().filter(unused -> isBeyondDoubt());
  }

  private boolean isBeyondDoubt() {
    return switch (memory.condition()) {
      case SINK_DOWN, HOT_PARTITION, BIGTABLE_BUSY -> true;
      case SLOW_SINK ->
          isClearCut()
              && (outlastsABurst()
                  || (estimate.limit.isPresent()
                      && estimate.idlesBelowPartitions()
                      && estimate.staleFor() > 0.3 * estimate.cooldown));
      case TOO_FEW_PARTITIONS ->
          outlastsABurst()
              && isClearCut()
              && !estimate.standsStill()
              && estimate.oneWorkerPerPartition();
      default -> false;
    };
  }

  /** Those behind the reason, for programs. */
  public Map<String, Number> figures() {
    Map<String, Number> figures = new LinkedHashMap<>();
    if (Double.isNaN(motion.freshness())) {
      return figures;
    }
    figures.put("freshnessSeconds", (long) motion.freshness());
    if (motion.hasPace()) {
      figures.put("pace", hundredths(pace()));
    }
    if (!estimate.usage.isEmpty()) {
      figures.put("workers", estimate.usage.get(0).workers());
      figures.put("cpu", hundredths(estimate.usage.get(0).cpu()));
    }
    figures.put("loadWorkers", hundredths(estimate.load));
    figures.put("swingWorkers", hundredths(estimate.habits().swing()));
    figures.put("neededWorkers", needed);
    return figures;
  }

  private String cause() {
    return switch (memory.condition()) {
      case STARTING -> ", and the job is still warming up";
      case UNKNOWN -> ", and readings are missing or old, which rules out shrinking";
      case HEALTHY ->
          " and the stream is healthy on "
              + busy()
              + (needed > fleetSize()
                  ? ", and the load's usual swings call for " + neededInWords()
                  : need());
      case BEHIND -> ", which calls for no more workers yet";
      case TOO_FEW_WORKERS ->
          estimate.standsStill()
              ? " and the position stands still with " + busy() + need()
              : " and %s read %ds of the stream a minute, which puts the load at %s"
                      .formatted(
                          workers(estimate.fleet.least()),
                          Math.round(60 * pace()),
                          workers((int) Math.ceil(estimate.load)))
                  + need();
      case REPLICATION_STALL ->
          checkpointKeepsUp()
              ? " by Dataflow's watermark, which stands still while the checkpoint keeps up, as"
                  + " when the sink is down behind a buffer"
              : " and the watermark stands still while the readers go on, as when replication"
                  + " stalls";
      case SINK_DOWN -> " and no partition's reader moves, as when the sink is down";
      case SLOW_SINK -> idleness() + ", which points to a slow sink";
      case HOT_PARTITION ->
          " in %d of %d partitions and %s in the rest, and a hot partition can use only one worker"
              .formatted(motion.hotPartitions(), estimate.partitions(), Seconds.text(motion.lag()));
      case TOO_FEW_PARTITIONS ->
          estimate.partitions() == 1
              ? ", and its one partition can use only one worker"
              : ", and %d partitions can use only one worker each".formatted(estimate.partitions());
      case BIGTABLE_BUSY ->
          ", but Bigtable is at %s CPU, its hottest node at %s CPU, and more readers would push it over"
              .formatted(
                  percent(estimate.seen.load().clusterCpu()),
                  percent(estimate.seen.load().hottestNodeCpu()));
    };
  }

  /** The verdict rests on a mean, which the newest sample may be far from. */
  private String idleness() {
    List<Usage> fleet = Usage.ofOneFleet(estimate.strained);
    return estimate.idlesBehindBacklog()
        ? " with %s at a mean of only %s CPU"
            .formatted(workers(fleet.get(0).workers()), percent(Optional.of(Usage.cpu(fleet))))
        : " and more workers have not helped";
  }

  private boolean checkpointKeepsUp() {
    return !motion.live()
        && estimate
            .seen
            .checkpoint()
            .filter(
                cell ->
                    !Times.passed(
                        estimate.spec.freshness().scaleDownAt(),
                        cell.position(),
                        estimate.seen.now()))
            .isPresent();
  }

  private boolean isCatchingUp() {
    List<Sample> ages = estimate.seen.load().watermarkAge();
    if (memory.condition() == Diagnosis.HOT_PARTITION) {
      // The marks follow the other partitions.
      return estimate.behind || estimate.getsFresher();
    }
    if (!motion.hasPace() || estimate.standsStill()) {
      return false;
    }
    // The cause is told from late samples, so the stream must have been in trouble then too.
    double pace = Math.max(motion.bestPace(), sampledPace(ages));
    return motion.lag() + goodTime() * (1 - pace) < estimate.target;
  }

  /** Workers that are not plainly full may be waiting on something else. */
  private boolean mayIdle() {
    return estimate.habits().fullCpu().isPresent()
        && !estimate.cpu.isFull(Usage.ofOneFleet(estimate.usage));
  }

  /** A hot partition would explain idle workers too, so beside one the verdict waits. */
  private boolean isClearCut() {
    return motion.hotPartitions() == 0 || estimate.staleFor() > goodTime();
  }

  private double goodTime() {
    return GOOD_TIME * Seconds.of(estimate.spec.scaling().catchUp());
  }

  /** Zero for too few samples. */
  private static double sampledPace(List<Sample> ages) {
    if (ages.size() <= Motion.INTERVALS) {
      return 0;
    }
    Sample last = ages.get(0);
    Sample first = ages.get(Motion.INTERVALS);
    return 1 - (last.value() - first.value()) / Seconds.between(first.time(), last.time());
  }

  private boolean outlastsABurst() {
    return estimate.staleFor() > 3 * Seconds.of(estimate.spec.scaling().catchUp());
  }

  private Optional<String> higherMaximum() {
    int max = estimate.spec.workers().max();
    if (estimate.usage.isEmpty()
        || estimate.usage.get(0).workers() < max
        || needed <= max
        || (estimate.standsStill()
            && motion.still() < 3 * Seconds.of(estimate.spec.scaling().catchUp()))
        || mayIdle()) {
      return Optional.empty();
    }
    String advice = "raise workers.max from %d to ".formatted(max);
    return Optional.of(
        estimate.standsStill()
            ? advice + needed + " or more"
            : advice
                + "%d, which would catch up in %s"
                    .formatted(
                        Math.max(max + 1, new Sizes(estimate).toCatchUp()),
                        Seconds.text(Seconds.of(estimate.spec.scaling().catchUp()))));
  }

  private double pace() {
    return estimate.standsStill() ? 0 : motion.pace(0);
  }

  private int fleetSize() {
    return estimate.usage.isEmpty() ? estimate.fleet.least() : estimate.usage.get(0).workers();
  }

  private String busy() {
    return workers(fleetSize())
        + (estimate.usage.isEmpty()
            ? ""
            : " at " + Math.round(100 * estimate.usage.get(0).cpu()) + "% CPU");
  }

  private String need() {
    return " and calls for " + neededInWords();
  }

  private String neededInWords() {
    return needed > estimate.spec.workers().max() ? "the maximum" : Integer.toString(needed);
  }

  private static String percent(Optional<Double> share) {
    return share.map(value -> Math.round(100 * value) + "%").orElse("an unknown");
  }

  private static String workers(int count) {
    return count == 1 ? "1 worker" : count + " workers";
  }

  private static double hundredths(double value) {
    return Math.round(100 * value) / 100.0;
  }
}
