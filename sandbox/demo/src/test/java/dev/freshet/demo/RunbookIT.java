package dev.freshet.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The runbook's entries that need a running job or a long wait: each is caused, and mended as the
 * runbook says.
 */
@EnabledIfSystemProperty(
    named = "freshet.slow",
    matches = "true",
    disabledReason = "Each takes minutes; add -Dfreshet.slow=true")
class RunbookIT extends Rehearsal {
  private static final String COPY = "sink: {type: bigquery, dataset: shop, shape: rows}";

  @Test
  void aStrayRowIsFoundAndRepaired() throws IOException {
    freshet("sandbox write a status=paid");
    freshet("deploy " + spec(COPY));
    eventually(
        "the first backfill",
        () -> attempt("sandbox inject stray-row").exitStatus(),
        status -> status == 0);
    assertThat(attempt("verify orders").exitStatus()).isEqualTo(1);
    raised("copy-differs");
    freshet("verify orders --repair");
    ends("copy-differs");
  }

  @Test
  void batchJobsThatFailEscalate() throws IOException {
    inject("batch-failure");
    freshet("deploy " + spec(COPY));
    raised("backfill-fails");
    freshet("backfill orders --cancel --no-wait");
    ends("backfill-fails");
    freshet("verify orders --no-wait");
    raised("verify-fails");
    clear();
    ends("verify-fails");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {TOPIC + "|pubsub:orders-changes|Pub/Sub", COPY + "|bigquery:shop|BigQuery"})
  void rejectedChangesAreReplayed(String section, String sink, String service) throws IOException {
    freshet("deploy " + spec(section));
    inject("sink-rejects");
    freshet("sandbox write rejected status=paid");
    opens("refused-changes");
    raised("dead-letters");
    assertThat(freshet("dead-letters orders")).contains(service + " refused it", Incidents.CAUSE);
    clear();
    freshet("dead-letters orders --replay --yes");
    assertThat(freshet("sandbox read " + sink)).contains("rejected");
    ends("dead-letters");
  }

  @Test
  void workersThatMayNotWriteEscalateAndLoseNothing() throws IOException {
    freshet("deploy " + spec(TOPIC));
    inject("sink-denied");
    freshet("sandbox write held status=paid");
    raised("sink-fails");
    clear();
    ends("sink-fails");
    assertThat(freshet("sandbox read pubsub:orders-changes")).contains("held");
  }

  @Test
  void missingPermissionsAreNamed() throws IOException {
    freshet("deploy " + spec(TOPIC));
    inject("reads-denied");
    assertThat(raised("reading-refused")).contains("monitoring.timeSeries.list");
    clear();
    ends("reading-refused");
    inject("updates-denied");
    freshet("pin orders --min 2 --max 3 --no-wait");
    assertThat(raised("action-refused")).contains("dataflow.jobs.updateContents");
    clear();
    ends("action-refused");
  }

  @Test
  void aDrainByHandThatHangsEndsWithAResume() throws IOException {
    freshet("deploy " + spec(TOPIC));
    inject("stuck-drain");
    gcloud("dataflow jobs drain --region=us-central1 " + status().path("jobId").asText());
    raised("slow-drain");
    freshet("resume orders");
    ends("slow-drain");
  }

  @Test
  void aForeignJobHoldsTheNameUntilItIsCleared() throws IOException {
    freshet("deploy " + spec(TOPIC));
    inject("foreign-job");
    raised("name-taken");
    clear();
    ends("name-taken");
  }

  @Test
  void aForeignJobThatWasAdoptedOutlivesTheIncident() throws IOException {
    Path spec = spec(TOPIC);
    freshet("deploy " + spec);
    inject("foreign-job");
    String id = raised("name-taken").replaceFirst("(?s).*Job (\\S+) has the name.*", "$1");
    eventually(
        "its start",
        () -> gcloud("dataflow jobs list --region=us-central1 --status=active"),
        jobs -> jobs.contains("Running"));
    freshet("delete orders --yes");
    freshet("adopt --job-id " + id + " --spec " + spec);
    ends("name-taken");
    clear();
    assertThat(gcloud("dataflow jobs list --region=us-central1 --status=active")).contains(id);
  }

  @Test
  void withoutDataflowNothingIsConfirmed() throws IOException {
    freshet("deploy " + spec(TOPIC, "timeouts: {launch: 1m}"));
    inject("dataflow-down");
    raised("unconfirmed");
    clear();
    ends("unconfirmed");
  }

  @Test
  void aLoadBeyondTheMaximumEscalates() throws IOException {
    freshet("deploy " + spec(TOPIC, "workers: {max: 1}", "scaling: {catchUp: 20s}"));
    freshet("sandbox load 100");
    raised("at-maximum");
    freshet("deploy " + spec(TOPIC, "workers: {max: 12}", "scaling: {catchUp: 20s}"));
    ends("at-maximum");
  }

  @Test
  void aLongerRetentionAfterALossLeavesTheNewJobAlone() throws IOException {
    freshet("deploy " + spec(TOPIC));
    inject("retention-loss");
    opens("gap");
    clear();
    closes("gap");
    assertThat(freshet("history orders")).doesNotContain("switched off and on");
  }

  @Test
  void aStaleStreamPagesWhileTheOperatorIsSilent() throws IOException {
    freshet("deploy " + spec(TOPIC));
    assertThat(alerts()).isEmpty();
    inject("operator-down");
    inject("outage");
    opens("operator-silent");
    opens("stale-stream");
    clear();
    closes("operator-silent");
    closes("stale-stream");
  }

  @Test
  void aLongerRetentionEndsTheRisk() throws IOException {
    inject("stuck-launch");
    freshet("deploy --no-wait " + spec(TOPIC));
    freshet("suspend orders --no-wait");
    inject("short-retention");
    opens("retention-at-risk");
    gcloud("bigtable tables update orders --instance=shop --change-stream-retention-period=7d");
    closes("retention-at-risk");
  }

  @Test
  void aRequestThatIsNeverDeliveredCanBePulled() throws IOException {
    inject("requests-fail");
    attempt("deploy --no-wait " + spec(TOPIC));
    opens("dead-letters");
    assertThat(gcloud("pubsub subscriptions pull freshet-dead-letters --limit=10 --auto-ack"))
        .contains("deploy");
    closes("dead-letters");
  }
}
