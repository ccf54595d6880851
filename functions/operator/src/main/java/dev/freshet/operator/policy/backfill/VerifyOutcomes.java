package dev.freshet.operator.policy.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.api.event.EventType;
import dev.freshet.api.status.Comparison;
import dev.freshet.api.status.Verified;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.api.time.Times;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.decision.Observation;
import dev.freshet.operator.decision.Reading;
import dev.freshet.operator.decision.Sighting;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.FailureRun;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Verification;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Notes how a comparison has ended. It sends nothing. */
public final class VerifyOutcomes {
  private VerifyOutcomes() {}

  public static PipelineRecord note(PipelineRecord record, Observation seen) {
    Verification state = record.verification().orElse(Verification.NONE);
    if (state.run().isEmpty() || !seen.batch().verification().isKnown()) {
      return record;
    }
    Verification.Run run = state.run().get();
    Instant now = seen.now();
    Optional<Sighting> job = Reading.seen(seen.batch().verification());
    if (job.map(found -> !found.state().hasEnded())
        .orElse(!Times.passed(record.spec().timeouts().lease(), run.attempt().savedAt(), now))) {
      return job.map(found -> record.with(state.running(Optional.of(run.found(found.job())))))
          .orElse(record);
    }
    if (run.cancelling()) {
      return stopped(
          record.with(state.running(Optional.empty())),
          "Job %s was called off; another follows if one is still wanted.".formatted(run.jobName()),
          now);
    }
    if (job.isEmpty() || job.get().state() == JobState.FAILED) {
      return failed(record, job.map(Sighting::ending).orElse("its launch left no job"), now);
    }
    if (job.get().state() != JobState.DONE) {
      Instant next = now.plus(record.spec().verify().every().orElse(Duration.ZERO));
      return stopped(
          record.with(state.ended(state.last(), next)),
          "Job %s was cancelled by hand; send verify to run another.".formatted(run.jobName()),
          now);
    }
    return seen.batch()
        .report()
        .ifKnown()
        .map(
            text ->
                text.flatMap(VerifyOutcomes::parse)
                    .map(found -> verified(record, state, new Verified(now, found, run.repair())))
                    .orElseGet(
                        () ->
                            failed(record, "job %s left no report".formatted(run.jobName()), now)))
        .orElse(record);
  }

  public static PipelineRecord failed(PipelineRecord record, String why, Instant now) {
    Verification state = record.verification().orElseThrow();
    Duration wait =
        record
            .spec()
            .recovery()
            .backoffAfter(state.failures().map(FailureRun::count).orElse(0) + 1);
    return stopped(
        record.with(state.failed(why, now.plus(wait))),
        "The comparison failed: %s; it is tried again in %s."
            .formatted(why, Durations.format(wait)),
        now);
  }

  private static PipelineRecord verified(
      PipelineRecord record, Verification state, Verified result) {
    Comparison found = result.found();
    EventDraft event =
        EventDraft.of(
                EventType.VERIFIED,
                "The copy %s.%s"
                    .formatted(
                        found.describe(),
                        found.differences() > 0 && result.repaired()
                            ? " The differences were repaired."
                            : ""))
            .with("repaired", result.repaired());
    for (Map.Entry<?, ?> figure :
        ((Map<?, ?>) Json.MAPPER.convertValue(found, Map.class)).entrySet()) {
      event = event.with(figure.getKey().toString(), figure.getValue());
    }
    return record
        .with(state.ended(Optional.of(result), Instant.EPOCH))
        .announce(event, result.at());
  }

  private static PipelineRecord stopped(PipelineRecord record, String reason, Instant now) {
    return record.announce(EventDraft.of(EventType.VERIFY_STOPPED, reason), now);
  }

  /** A worker wrote it, so it is cut to a size that the record can hold. */
  private static Optional<Comparison> parse(String report) {
    try {
      JsonNode json = Json.MAPPER.readTree(report);
      Function<String, List<String>> keys =
          name ->
              json.path(name + "Keys")
                  .valueStream()
                  .limit(5)
                  .map(key -> Text.brief(key.asText()))
                  .toList();
      return Optional.of(
          new Comparison(
              json.required("matching").asLong(),
              json.required("inFlight").asLong(),
              json.required("missing").asLong(),
              json.required("extra").asLong(),
              json.required("different").asLong(),
              keys.apply("missing"),
              keys.apply("extra"),
              keys.apply("different")));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
