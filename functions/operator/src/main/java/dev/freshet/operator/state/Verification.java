package dev.freshet.operator.state;

import dev.freshet.api.request.Stamp;
import dev.freshet.api.status.Verified;
import dev.freshet.operator.cloud.Job;
import java.time.Instant;
import java.util.Optional;

/**
 * The comparisons of a pipeline's copy with its table.
 *
 * @param stamp of the last {@code verify} request
 * @param asked present while that request waits or runs: whether it is to repair
 * @param notBefore puts off a retry, or the schedule after a cancel
 */
public record Verification(
    Stamp stamp,
    Optional<Boolean> asked,
    Optional<Mark> mark,
    Optional<Run> run,
    Optional<Verified> last,
    Optional<FailureRun> failures,
    Instant notBefore) {
  public static final Verification NONE =
      new Verification(
          Stamp.NEVER,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Instant.EPOCH);

  /** The sink had every change from before {@code delivered} by the time {@code at}. */
  public record Mark(Instant delivered, Instant at) {}

  /**
   * A batch job.
   *
   * @param answers the stamp of the last request before it began
   * @param since rows that have changed since then may differ
   */
  public record Run(
      String jobName,
      Version version,
      Stamp answers,
      Attempt attempt,
      Instant since,
      boolean repair,
      boolean cancelling,
      Optional<SeenState> seen) {
    public Run found(Job job) {
      return new Run(
          jobName,
          version,
          answers,
          attempt.found(job.ref().id()),
          since,
          repair,
          cancelling,
          Optional.of(SeenState.of(job)));
    }

    public Run cancelled() {
      return new Run(jobName, version, answers, attempt, since, repair, true, seen);
    }
  }

  public boolean isPending() {
    return asked.isPresent() || run.isPresent();
  }

  /** A repair that was asked for is not lost to a later request without one. */
  public Verification requested(Stamp next, boolean repair) {
    return new Verification(
        next,
        Optional.of(repair || (run.isEmpty() && asked.orElse(false))),
        mark,
        run,
        last,
        Optional.empty(),
        Instant.EPOCH);
  }

  public Verification marked(Optional<Mark> next) {
    return new Verification(stamp, asked, next, run, last, failures, notBefore);
  }

  public Verification running(Optional<Run> next) {
    return new Verification(stamp, asked, Optional.empty(), next, last, failures, notBefore);
  }

  public Verification failed(String why, Instant retryAt) {
    return new Verification(
        stamp,
        asked,
        Optional.empty(),
        Optional.empty(),
        last,
        Optional.of(FailureRun.extend(failures, why)),
        retryAt);
  }

  /**
   * Ends the run for good. A request that came while it ran still stands, and a repair is checked
   * by another run.
   */
  public Verification ended(Optional<Verified> result, Instant next) {
    boolean answered = run.filter(over -> over.answers().equals(stamp)).isPresent();
    boolean repaired =
        !result.equals(last)
            && result
                .filter(found -> found.repaired() && found.found().differences() > 0)
                .isPresent();
    return new Verification(
        stamp,
        asked.filter(unused -> !answered).or(() -> Optional.of(false).filter(unused -> repaired)),
        Optional.empty(),
        Optional.empty(),
        result,
        Optional.empty(),
        answered ? next : Instant.EPOCH);
  }
}
