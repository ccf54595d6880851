package dev.freshet.state;

import dev.freshet.spec.Source;
import java.util.Optional;

/**
 * The reading of the change stream, which outlives any one job.
 *
 * @param jobName kept apart from the spec, since an adopted job has its own
 * @param applied the version of the present or last job
 * @param upgrade the way back from the last change of version
 * @param released the operation of a job that a deletion left running, and that is now a person's
 * @param unanswered the calls to that job that may yet land
 */
public record Feed(
    String jobName,
    Version applied,
    Position position,
    Reader reader,
    Streak streak,
    Optional<Upgrade> upgrade,
    Optional<String> released,
    Optional<Unanswered> unanswered) {

  public static Feed first(String jobName, Version version, Position position) {
    return new Feed(
        jobName,
        version,
        position,
        Reader.NONE,
        Streak.NONE,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  public String region() {
    return applied.spec().region();
  }

  public Source source() {
    return applied.spec().source();
  }

  /** Whether the applied version is new, and has yet to show that it is good. */
  public boolean isOnTrial() {
    return upgrade.filter(last -> !last.proven()).isPresent();
  }

  public Feed with(Version next) {
    return new Feed(jobName, next, position, reader, streak, upgrade, released, unanswered);
  }

  public Feed with(Position next) {
    return new Feed(jobName, applied, next, reader, streak, upgrade, released, unanswered);
  }

  public Feed with(Reader next) {
    return new Feed(jobName, applied, position, next, streak, upgrade, released, unanswered);
  }

  public Feed with(Streak next) {
    return new Feed(jobName, applied, position, reader, next, upgrade, released, unanswered);
  }

  public Feed withUpgrade(Optional<Upgrade> next) {
    return new Feed(jobName, applied, position, reader, streak, next, released, unanswered);
  }

  public Feed withReleased(Optional<String> operation, Optional<Unanswered> calls) {
    return new Feed(jobName, applied, position, reader, streak, upgrade, operation, calls);
  }
}
