package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.spec.Recovery;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Verification;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What needs a person about the comparisons of a copy with its table. */
final class VerifyConcerns {
  private VerifyConcerns() {}

  static List<ToDo> of(PipelineRecord record, Instant now) {
    Verification state = record.verification().orElse(Verification.NONE);
    Optional<ToDo> differs =
        state
            .last()
            .filter(last -> last.found().differences() > 0)
            .map(
                last ->
                    ToDo.of(
                        Concern.COPY_DIFFERS,
                        "At %s the copy %s. Look for dead letters, and for anything else that writes to it; %s"
                            .formatted(
                                last.at().truncatedTo(ChronoUnit.SECONDS),
                                last.found().describe().replaceFirst("^differs", "differed"),
                                last.repaired()
                                    ? "the rows were sent again, and another comparison will tell"
                                        + " whether that has held."
                                    : "then run: freshet verify %s --repair"
                                        .formatted(record.name()))));
    Optional<ToDo> failing =
        state
            .failures()
            .filter(
                run ->
                    run.count() >= Recovery.ESCALATE_AFTER
                        && (state.asked().isPresent()
                            || record.spec().verify().every().isPresent()))
            .map(
                run ->
                    ToDo.of(
                        Concern.VERIFY_FAILS,
                        "%d comparisons in a row have failed (the last: %s); fix the cause while Freshet keeps trying."
                            .formatted(run.count(), run.last())));
    Optional<ToDo> hanging =
        state
            .run()
            .flatMap(
                run ->
                    JobConcerns.batchHangs(record, run.jobName(), run.attempt(), run.seen(), now))
            .map(text -> ToDo.of(Concern.VERIFY_FAILS, text));
    return Stream.concat(differs.stream(), hanging.or(() -> failing).stream()).toList();
  }
}
