package dev.freshet.stories.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Simulation;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest extends Scenario {
  private static final String COPY = "sink: {type: bigquery, dataset: shop, shape: rows}";
  private static final String CLEAN =
      "{'matching': 9, 'inFlight': 1, 'missing': 0, 'extra': 0, 'different': 0}";
  private static final String FAULTY =
      "{'matching': 8, 'inFlight': 0, 'missing': 0, 'extra': 1, 'extraKeys': ['order#7'],"
          + " 'different': 0}";

  @Test
  void aFirstDeployFillsTheCopyAndAComparisonWaitsForThat() {
    deploy(COPY);
    control("verify");
    runUntil(EventType.COMPARING);
    assertThat(events(EventType.BACKFILLED)).hasSize(1);
    assertThat(finishWith(CLEAN).details()).containsEntry("matching", 9L);
    run(hours(2));
    assertThat(comparisons()).hasSize(1);
    assertThat(status().attention()).isEmpty();
  }

  @Test
  void aScheduledComparisonPagesForADifferenceUntilItIsRepaired() {
    deployUntilGood(COPY, "verify: {every: 2h}");
    runUntil(EventType.COMPARING);
    finishWith(FAULTY);
    assertThat(status().attention())
        .singleElement()
        .asString()
        .contains("1 extra", "verify orders --repair");
    assertThat(events(EventType.ESCALATED))
        .singleElement()
        .matches(event -> event.details().get("concern").equals("copy-differs"));

    control("verify", "repair: true");
    runUntil(() -> comparisons().size() == 2);
    assertThat(last()).containsEntry("verifyRepair", "true");
    finishWith(FAULTY);
    assertThat(status().attention()).singleElement().asString().contains("whether that has held");
    runUntil(() -> comparisons().size() == 3);
    assertThat(last()).containsEntry("verifyRepair", "false");
    Event repaired = finishWith(CLEAN);
    assertThat(status().attention()).isEmpty();
    assertThat(Duration.between(repaired.time(), runUntil(EventType.COMPARING).time()))
        .isBetween(hours(2), hours(2).plusMinutes(2));
  }

  @Test
  void aScheduledRepairThatDoesNotHoldPagesAndIsNotRepeatedAtOnce() {
    deployUntilGood(COPY, "verify: {every: 2h, repair: true}");
    runUntil(EventType.COMPARING);
    finishWith(FAULTY);
    runUntil(() -> comparisons().size() == 2);
    finishWith(FAULTY);
    run(hours(1));
    assertThat(comparisons()).hasSize(2);
    assertThat(status().attention()).singleElement().asString().contains("--repair");
  }

  @Test
  void aRowCountsAsInFlightUntilAQueryIsSureToShowIt() {
    deploy("sink: {type: bigquery, dataset: shop, shape: rows, maxStaleness: 30m}");
    runUntil(EventType.BACKFILLED);
    control("verify");
    Instant began = runUntil(EventType.COMPARING).time();
    assertThat(Instant.parse(last().get("verifySince"))).isBefore(began.minus(minutes(30)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not json", "{'matching': 3}"})
  void aJobWithNoReadableReportProvesNothingAndPagesInTheEnd(String report) {
    deploy(COPY);
    runUntil(EventType.BACKFILLED);
    control("verify");
    if (!report.isEmpty()) {
      report(report);
    }
    runUntil(Concern.VERIFY_FAILS);
    assertThat(events(EventType.VERIFIED)).isEmpty();
  }

  @Test
  void aComparisonThatNeverLeavesTheQueuePages() {
    deploy(COPY);
    runUntil(EventType.BACKFILLED);
    dataflow.faults().holdLaunches(true);
    control("verify");
    assertThat(runUntil(Concern.VERIFY_FAILS).reason()).contains("has been QUEUED for 30m");
  }

  @Test
  void aGapCallsAComparisonOffAndAnotherFollowsTheHealing() {
    deploy(COPY);
    runUntil(EventType.BACKFILLED);
    dataflow.faults().holdLaunches(true);
    control("verify");
    dataflow.faults().holdLaunches(false);
    control("backfill");
    runUntil(() -> comparisons().size() == 2);
    assertThat(comparisons().get(0).state()).isEqualTo(JobState.CANCELLED);
    assertThat(events(EventType.BACKFILLED)).hasSize(2);
  }

  /** The invocation dies at its nth call after the request, before or after the call has landed. */
  @ParameterizedTest
  @MethodSource("deaths")
  void aCrashAtAnyCallStillEndsInOneAnswer(int nth, boolean landed) {
    deploy(COPY);
    runUntil(EventType.BACKFILLED);
    AtomicInteger calls = new AtomicInteger();
    sim.wire()
        .tap(
            (method, call) -> {
              if (!Set.of("save", "launch", "append", "publish").contains(method)
                  || calls.incrementAndGet() != nth) {
                return call.get();
              }
              if (landed) {
                var unused = call.get();
              }
              throw new Simulation.Death();
            });
    sim.services()
        .pubSub()
        .publish(DemoProject.topic(DemoProject.REQUESTS), controlRequest("verify", ""));

    runUntil(() -> !comparisons().isEmpty());
    finishWith(CLEAN);
    run(minutes(20));

    assertThat(calls.get()).isGreaterThanOrEqualTo(nth);
    assertThat(comparisons()).hasSize(1);
    assertThat(events(EventType.VERIFIED)).hasSize(1);
  }

  static Stream<Arguments> deaths() {
    return IntStream.rangeClosed(1, 20)
        .boxed()
        .flatMap(nth -> Stream.of(Arguments.of(nth, false), Arguments.of(nth, true)));
  }

  @Test
  void onlyATableOfRowsCanBeCompared() {
    deployUntilGood();
    assertThat(control("verify").type()).isEqualTo(EventType.REJECTED);
    assertThat(deploy(COPY, "verify: {every: 1m}").reason()).contains("at least 1h");
    assertThat(deploy("verify: {every: 1d}").type()).isEqualTo(EventType.REJECTED);
  }

  private Event finishWith(String report) {
    report(report);
    return runUntil(EventType.VERIFIED);
  }

  private void report(String json) {
    sim.services()
        .storage()
        .put(last().get("verifyReport"), ByteString.copyFromUtf8(json.replace('\'', '"')));
  }

  private Map<String, String> last() {
    return Iterables.getLast(comparisons()).request().parameters();
  }

  private List<JobFacts> comparisons() {
    return dataflow.jobs().stream().filter(job -> job.name().startsWith("orders-verify")).toList();
  }
}
