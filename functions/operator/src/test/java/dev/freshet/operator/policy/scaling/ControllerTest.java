package dev.freshet.operator.policy.scaling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.input.Document;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Diagnosis;
import dev.freshet.api.text.Json;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Sample;
import dev.freshet.operator.decision.LoadReadings;
import dev.freshet.operator.state.ScalingMemory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that the scaling model has no place for, played a minute at a time. */
class ControllerTest {
  private Spec spec = spec("");

  private final List<Sample> ages = new ArrayList<>();
  private final List<Sample> counts = new ArrayList<>();
  private final List<Sample> cpus = new ArrayList<>();
  private Instant now = Instant.parse("2027-03-01T00:00:00Z");
  private ScalingMemory memory = ScalingMemory.NONE;
  private int workers = 10;
  private double lag = 120;
  private double normalLag = 120;
  private double sinkLimit = Double.MAX_VALUE;
  private double fullCpu = 1;
  private double stragglerLag;
  private boolean readerKeepsUp;

  private Optional<Checkpoint> frozen = Optional.empty();
  private List<Instant> partitions = List.of();

  @Test
  void workersThatAreFullAtHalfTheirCpuAreNotStarved() {
    fullCpu = 0.5;
    run(240, 8);
    run(240, 16);

    assertThat(memory.habits().fullCpu().orElseThrow()).isBetween(0.48, 0.52);
    assertThat(workers).isBetween(16, 22);
    assertThat(lag).isLessThan(600);
  }

  @ParameterizedTest
  @ValueSource(ints = {240, 360, 420})
  void aSteadyLagWithNoBacklogIsTheStreamsNormal(int seconds) {
    normalLag = seconds;
    run(120, 1.5);

    assertThat(memory.condition()).isEqualTo(Diagnosis.HEALTHY);
    assertThat(workers).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 6, 9, 12, 15, 18, 21})
  void aSlowSinkIsBelievedOnlyAfterMoreWorkersFailedAndIsTestedAgain(int minutesMore) {
    run(60, 8);
    int before = workers;
    sinkLimit = 5;
    for (int minute = 0; minute < 60 && memory.condition() != Diagnosis.SLOW_SINK; minute++) {
      step(8);
    }
    assertThat(workers).isGreaterThan(before);
    run(60, 8);
    assertThat(step(8).remedy().orElseThrow()).contains("check the sink");
    assertThat(workers).isLessThan(40);

    run(minutesMore, 8);
    // The sink recovers, but now the workers wait on calls, and their CPU use is just as it was.
    fullCpu = sinkLimit / workers;
    sinkLimit = Double.MAX_VALUE;
    double load = 1.6 * workers;
    for (int minute = 0, starved = 0; minute < 60; minute++) {
      step(load);
      starved = bounds().max() < Math.min(50, load) ? starved + 1 : 0;
      assertThat(starved).isLessThanOrEqualTo(20);
    }
    assertThat(workers).isGreaterThanOrEqualTo((int) Math.min(50, load));
  }

  @Test
  void theReasonForASlowSinkGivesNoBusyFigureThoughSomeSamplesAre() {
    run(60, 8);
    sinkLimit = 5;
    List<String> reasons = new ArrayList<>();

    for (int minute = 0; minute < 120; minute++) {
      String reason = step(8).reason();
      if (memory.condition() == Diagnosis.SLOW_SINK) {
        reasons.add(reason);
      }
      if (minute % 5 == 0) {
        cpus.set(0, new Sample(now, 0.98));
      }
    }

    assertThat(reasons).isNotEmpty().noneMatch(reason -> reason.matches(".*[89]\\d% CPU.*"));
  }

  @Test
  void aLagAfterTheReaderAddsWorkersAlthoughTheCheckpointIsFresh() {
    readerKeepsUp = true;
    run(60, 8);
    run(20, 30);

    assertThat(workers).isGreaterThanOrEqualTo(30);
    assertThat(lag).isLessThan(600);
  }

  @Test
  void anOldCheckpointNeverShrinks() {
    run(10, 20);
    Bounds raised = bounds();
    frozen = Optional.of(checkpoint(120));
    run(60, 1);

    assertThat(raised.min()).isGreaterThan(20);
    assertThat(bounds().min()).isGreaterThanOrEqualTo(raised.min());
    assertThat(bounds().max()).isEqualTo(50);
  }

  @Test
  void aHotPartitionIsNamedWithItsRemedy() {
    run(30, 8);
    partitions = new ArrayList<>(Collections.nCopies(16, now.minusSeconds(60)));
    partitions.set(0, now.minusSeconds(840));
    lag = 900;
    step(workers);
    partitions.replaceAll(position -> position.plusSeconds(60));
    Advice advice = step(workers);

    assertThat(memory.condition()).isEqualTo(Diagnosis.HOT_PARTITION);
    assertThat(advice.reason()).contains("15m in 1 of 16 partitions");
    assertThat(advice.remedy().orElseThrow()).contains("row keys");
  }

  @Test
  void stragglersGetMoreWorkersAsATestAndKeepThemIfThatHelps() {
    run(60, 8);
    int before = workers;
    List<Boolean> stale = new ArrayList<>();
    for (int minute = 0, starved = 0; minute < 180; minute++) {
      // Two partitions share a worker until the fleet has grown by half.
      boolean shared = workers < 1.4 * before;
      stragglerLag = Math.max(120, stragglerLag + (shared ? 30 : -20));
      stepWithStragglers(2, 32);

      stale.add(stragglerLag > 600);
      starved = stragglerLag > 600 && shared ? starved + 1 : 0;
      assertThat(starved).isLessThanOrEqualTo(20);
    }

    assertThat(stale).containsSubsequence(true, false);
  }

  @Test
  void moreStragglersThanWorkersAreNotGivenAWorkerEach() {
    run(60, 8);
    stragglerLag = 240;
    for (int minute = 0; minute < 60; minute++) {
      stepWithStragglers(50, 512);
      assertThat(memory.load()).isPositive();
    }

    assertThat(bounds().max()).isLessThan(20);
  }

  @Test
  void aLongCooldownDoesNotPutOffTheHelpForAStaleStream() {
    spec = spec(", scaling: {cooldown: 1h}");
    run(240, 8);
    sinkLimit = 5;
    run(120, 8);
    fullCpu = sinkLimit / workers;
    sinkLimit = Double.MAX_VALUE;
    int before = workers;
    run(20, 1.6 * workers);

    assertThat(bounds().max()).isGreaterThanOrEqualTo((int) Math.min(50, 1.6 * before));
  }

  @Test
  void aFloodOnTwoPartitionsGetsOneSmallTestAndIsNoStall() {
    workers = 1;
    run(60, 0.3);
    sinkLimit = 2;
    List<Diagnosis> diagnoses = new ArrayList<>();
    Instant position = now.minusSeconds(120);
    for (int minute = 0; minute < 25; minute++) {
      partitions = List.of(position, position);
      step(1e6);
      diagnoses.add(memory.condition());
      assertThat(bounds().min()).isLessThanOrEqualTo(4);
    }

    assertThat(diagnoses)
        .doesNotContain(Diagnosis.REPLICATION_STALL)
        .endsWith(Diagnosis.TOO_FEW_PARTITIONS);
  }

  @Test
  void theMemoryStaysSmallAndSurvivesBeingStored() {
    for (int round = 0; round < 50; round++) {
      run(40, round % 2 == 0 ? 3.3 : 17.7);
    }
    String json = Json.write(memory);

    assertThat(json).hasSizeLessThan(1400);
    assertThat(Json.read(json, ScalingMemory.class)).isEqualTo(memory);
  }

  private void run(int minutes, double load) {
    for (int minute = 0; minute < minutes; minute++) {
      step(load);
    }
  }

  private static Spec spec(String more) {
    String yaml =
        "{name: a, source: {instance: shop, table: t}, sink: {type: log}, workers: {max: 50}%s}";
    return Document.yaml(yaml.formatted(more).getBytes(UTF_8)).read(Deployment.NONE::readSpec);
  }

  private void stepWithStragglers(int few, int all) {
    Instant next = now.plusSeconds(60);
    partitions = new ArrayList<>(Collections.nCopies(few, next.minusSeconds((long) stragglerLag)));
    partitions.addAll(Collections.nCopies(all - few, next.minusSeconds((long) lag)));
    step(8);
  }

  private Advice step(double load) {
    now = now.plusSeconds(60);
    double most = Math.min(workers, sinkLimit);
    lag = Math.max(normalLag, lag + 60 * (1 - most / load));
    ages.add(0, new Sample(now, Math.max(lag, stragglerLag)));
    counts.add(0, new Sample(now, workers));
    cpus.add(0, new Sample(now, fullCpu * (lag > normalLag ? most : load) / workers));
    Advice advice =
        Controller.advise(
            spec,
            memory,
            new Situation(
                now,
                Instant.EPOCH,
                false,
                bounds(),
                false,
                frozen.or(
                    () ->
                        Optional.of(checkpoint(readerKeepsUp ? 120 : Math.max(lag, stragglerLag)))),
                new LoadReadings(
                    visible(ages),
                    visible(counts),
                    visible(cpus),
                    partitions,
                    0,
                    Optional.empty(),
                    Optional.empty())));
    memory = advice.memory();
    workers = bounds().clamp(workers);
    return advice;
  }

  private Checkpoint checkpoint(double age) {
    return new Checkpoint(now.minusMillis((long) (1000 * age)), now, Optional.empty());
  }

  private Bounds bounds() {
    return Controller.bounds(spec, memory, now);
  }

  private static List<Sample> visible(List<Sample> all) {
    return all.stream().skip(3).limit(12).toList();
  }
}
