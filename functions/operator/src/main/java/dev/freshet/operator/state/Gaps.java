package dev.freshet.operator.state;

import dev.freshet.api.request.Stamp;
import dev.freshet.api.status.Gap;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * A pipeline's gaps, oldest first, and the scans that heal them.
 *
 * @param scans how many backfill jobs have been launched, which numbers the next
 */
public record Gaps(List<Gap> all, Demand demand, Optional<Scan> scan, int scans) {

  private static final int MOST_KEPT = 50;

  /**
   * Whether a scan is wanted, beyond what the spec says about gaps.
   *
   * @param stamp of the last {@code backfill} request
   */
  public record Demand(Kind kind, Stamp stamp, Optional<FailureRun> failures, Instant notBefore) {
    public static final Demand NONE =
        new Demand(Kind.AS_SPECIFIED, Stamp.NEVER, Optional.empty(), Instant.EPOCH);

    public enum Kind {
      AS_SPECIFIED,
      /** After a first deploy that asks for it, or a lost record. */
      ONCE_CAUGHT_UP,
      REQUESTED,
      /**
       * A scan is needed, and a person has to ask for it: the last was cancelled in the console, or
       * the record was lost.
       */
      AWAITS_REQUEST,
      /** A request said to leave the gaps. */
      DECLINED
    }

    public Demand failed(String why, Instant retryAt) {
      return new Demand(kind, stamp, Optional.of(FailureRun.extend(failures, why)), retryAt);
    }

    public Demand as(Kind next) {
      return new Demand(next, stamp, Optional.empty(), Instant.EPOCH);
    }
  }

  /**
   * A backfill job.
   *
   * @param answers the stamp of the last request before it began
   * @param closes the gaps that ended before it began
   * @param seen its job's state, when it was last read
   */
  public record Scan(
      String jobName,
      Version version,
      Stamp answers,
      Attempt attempt,
      Instant asOf,
      List<String> closes,
      boolean cancelling,
      Optional<SeenState> seen) {

    /** Whether its job has finished. It is then kept only while rows of its lie in dead letters. */
    public boolean isDone() {
      return seen.filter(last -> last.state() == JobState.DONE).isPresent();
    }

    public Scan with(Attempt next) {
      return new Scan(jobName, version, answers, next, asOf, closes, cancelling, Optional.empty());
    }

    public Scan found(String jobId) {
      return new Scan(
          jobName, version, answers, attempt.found(jobId), asOf, closes, cancelling, seen);
    }

    public Scan found(Job job) {
      return new Scan(
          jobName,
          version,
          answers,
          attempt.found(job.ref().id()),
          asOf,
          closes,
          cancelling,
          Optional.of(SeenState.of(job)));
    }

    public Scan cancelled() {
      return new Scan(jobName, version, answers, attempt, asOf, closes, true, seen);
    }
  }

  public List<Gap> open() {
    return all.stream().filter(gap -> !gap.backfilled()).toList();
  }

  /** The open ones, unless a person has chosen to leave them. */
  public List<Gap> unhealed() {
    return demand.kind() == Demand.Kind.DECLINED ? List.of() : open();
  }

  /**
   * Past the limit the two oldest become one that covers both, so no lost change is ever uncovered.
   */
  public Gaps add(Gap gap) {
    List<Gap> next = new ArrayList<>(all);
    next.add(gap);
    if (next.size() > MOST_KEPT) {
      Gap first = next.remove(0);
      Gap second = next.get(0);
      next.set(
          0,
          new Gap(
              first.isPlanned() || !second.isPlanned()
                  ? second.id()
                  : Gap.LOST + second.operation(),
              ComparableUtils.min(first.from(), second.from()),
              ComparableUtils.max(first.to(), second.to()),
              first.backfilled() && second.backfilled()));
    }
    // Declining or stopping a backfill speaks for the gaps that were known at the time.
    return new Gaps(
        List.copyOf(next),
        demand.kind() == Demand.Kind.DECLINED || demand.kind() == Demand.Kind.AWAITS_REQUEST
            ? demand.as(Demand.Kind.AS_SPECIFIED)
            : demand,
        scan,
        scans);
  }

  public Gaps close(List<String> ids) {
    List<Gap> next =
        all.stream()
            .map(
                gap -> ids.contains(gap.id()) ? new Gap(gap.id(), gap.from(), gap.to(), true) : gap)
            .toList();
    return new Gaps(next, demand, scan, scans);
  }

  public Gaps with(Demand next) {
    return new Gaps(all, next, scan, scans);
  }

  public Gaps withScan(Optional<Scan> next) {
    return new Gaps(all, demand, next, scans);
  }

  public Gaps starting(Scan next) {
    return new Gaps(all, demand, Optional.of(next), scans + 1);
  }
}
