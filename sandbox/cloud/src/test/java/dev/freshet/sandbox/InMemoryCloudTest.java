package dev.freshet.sandbox;

import static dev.freshet.sandbox.DemoTables.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.sandbox.dataflow.RuntimeUpdate;
import dev.freshet.sandbox.jobs.memory.Ledger;
import dev.freshet.sandbox.jobs.memory.SinkState;
import dev.freshet.sandbox.project.DemoProject;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InMemoryCloudTest extends DemoJobs {
  private final Ledger ledger = cloud.jobs().ledger();

  @Test
  void dataflowGrowsToClearABacklogAndShrinksAfterwards() {
    run();
    pass(10);
    write(20_000);
    pass(10);
    assertThat(job().workers()).isGreaterThan(1);
    pass(60);
    assertThat(job().workers()).isEqualTo(1);
    assertThat(ledger.deliveries(ORDERS)).hasSize(20_000);

    now = now.plus(Duration.ofDays(20));
    dataflow.drain(DemoProject.LOCATION, job().id());
    pass(10);
    assertThat(job().state()).isEqualTo(JobState.DRAINED);
  }

  @Test
  void theDefaultProfileFailsTheLaunch() {
    launch(
        request(
            "one",
            Map.of("bigtableChangeStreamAppProfile", "default"),
            environment(Map.of(), "use_runner_v2")));
    pass(20);
    assertThat(job())
        .extracting(JobFacts::state, JobFacts::started)
        .containsExactly(JobState.FAILED, false);
  }

  @Test
  void aFaultOfBatchJobsSparesStreams() {
    dataflow.faults().failBatchJobs(Optional.of("No batch today."));
    String batch = backfill();
    pass(2);
    assertThat(state(batch)).isEqualTo(JobState.FAILED);
    assertThat(messages(batch)).contains("No batch today.");
    assertThat(state(run())).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aBackfillIsABatchJobThatScansAtItsRate() {
    write(1200);
    String id = backfill();
    pass(10);
    assertThat(view(id).getType()).isEqualTo("JOB_TYPE_BATCH");
    assertThat(ledger.scans(ORDERS).get(0).rows()).hasSizeBetween(1, 600);
    assertThatThrownBy(() -> dataflow.drain(DemoProject.LOCATION, id))
        .hasMessageContaining("batch");
    assertThatThrownBy(() -> dataflow.update(DemoProject.LOCATION, id, RuntimeUpdate.bounds(1, 2)))
        .hasMessageContaining("batch");
    pass(20);
    assertThat(state(id)).isEqualTo(JobState.DONE);
    Ledger.Scan scan = ledger.scans(ORDERS).get(0);
    assertThat(scan.rows()).hasSize(1200);
    assertThat(scan.closed()).isTrue();
    assertThat(scan.backfill().asOf()).isEqualTo("2027-01-02T10:00:00Z");
  }

  @Test
  void aBackfillWhoseSinkStaysDownFailsWithoutClosing() {
    write(1200);
    String id = backfill();
    pass(10);
    cloud.jobs().settings().setSink(SinkState.BLOCKING);
    pass(20);
    assertThat(state(id)).isEqualTo(JobState.FAILED);
    assertThat(ledger.scans(ORDERS).get(0).closed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tokensFromBeforeADisablingAreRefusedOrSkipItsChanges(boolean survive) {
    cloud.bigtable().settings().setTokensSurviveDisabling(survive);
    run();
    cloud.bigtable().stream(ORDERS).disable();
    write(3);
    pass(1);
    cloud.bigtable().stream(ORDERS).enable(Duration.ofDays(1));
    write(5);
    pass(2);
    assertThat(ledger.undelivered(ORDERS)).hasSize(survive ? 3 : 8);
  }

  @Test
  void onlyAResumedJobInitializesAgainAndDoublesItsRecords() {
    cloud.jobs().job(run()).initializeAgain();
    write(1);
    String resumed = launch(request("one", Map.of(), environment(Map.of())).replacing(Map.of()));
    pass(10);
    assertThat(ledger.deliveries(ORDERS)).hasSize(1);
    assertThat(versionWritten()).isBefore(now);

    cloud.jobs().job(resumed).initializeAgain();
    assertThat(versionWritten()).isEqualTo(now);
    write(5);
    pass(1);
    assertThat(ledger.deliveries(ORDERS)).hasSize(11);
  }

  private Instant versionWritten() {
    return cloud.bigtable().rows(DemoTables.METADATA, "default").scan(ByteString.EMPTY).stream()
        .flatMap(row -> row.cell("version", "latest").stream())
        .findFirst()
        .orElseThrow()
        .timestamp();
  }

  private String backfill() {
    return launch(
        request(
            "one",
            Map.of(
                "mode",
                "backfill",
                "backfillId",
                "one",
                "backfillAsOf",
                now.toString(),
                "backfillRowsPerSecond",
                "1"),
            environment(Map.of())));
  }

  private JobFacts job() {
    return dataflow.jobs().get(0);
  }
}
