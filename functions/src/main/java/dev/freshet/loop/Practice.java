package dev.freshet.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.checks.TemplateSpec;
import dev.freshet.decision.Decision;
import dev.freshet.decision.JobReadings;
import dev.freshet.decision.Observation;
import dev.freshet.decision.Reading;
import dev.freshet.decision.StartPoint;
import dev.freshet.requests.Findings;
import dev.freshet.requests.Request;
import dev.freshet.requests.Verdicts;
import dev.freshet.spec.Deployment;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.RecordFormat;
import dev.freshet.state.Stamp;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Takes a made-up pipeline through the pure decisions, so that a new JVM has linked them by the
 * time that a real one needs them. Nothing is called or kept.
 */
public final class Practice {
  private static final String DEPLOY =
      """
      {"action": "deploy", "pipeline": {"name": "practice",
        "source": {"instance": "practice", "table": "practice"},
        "sink": {"type": "pubsub", "topic": "practice"}}}
      """;

  private Practice() {}

  /** From a deploy request to the decision to launch. */
  public static Decision firstPass() {
    Instant now = Instant.EPOCH.plus(Duration.ofDays(1));
    Request request = Request.parse(DEPLOY.getBytes(UTF_8), Stamp.at(now), Deployment.NONE);
    Findings findings =
        new Findings(List.of(), TemplateSpec.parse("{\"image\": \"none\"}"), Optional.empty());
    PipelineRecord accepted =
        new Verdicts(Deployment.NONE)
            .on(request, Optional.empty(), findings, now)
            .record()
            .orElseThrow();
    PipelineRecord stored = RecordFormat.read(request.name(), RecordFormat.write(accepted));
    // The first comparison of each kind of record generates code for it.
    var unused = stored.equals(accepted);
    Observation seen =
        new Observation(
            now,
            Reading.of(List.of()),
            Reading.of(Optional.of(Duration.ofDays(1))),
            Reading.unknown(),
            JobReadings.NONE,
            Reading.of(new StartPoint.Fresh(now)),
            Reading.unknown(),
            List.of());
    return new Reconciler(Deployment.NONE).decide(stored, seen, Leeway.ALONE).decision();
  }
}
