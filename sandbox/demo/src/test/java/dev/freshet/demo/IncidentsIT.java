package dev.freshet.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The runbook's entries that need no running job, against the real functions. */
class IncidentsIT extends Rehearsal {
  private static final String IMPATIENT = "timeouts: {launch: 8s}";

  @Test
  void whatKeepsAJobFromStartingIsNamed() throws IOException {
    inject("stuck-launch");
    freshet("deploy --no-wait " + spec(TOPIC, IMPATIENT));
    assertThat(raised("slow-launch")).contains("QUEUED");
    opens("escalation");

    inject("job-quota");
    freshet("restart orders --no-wait");
    raised("job-quota");

    clear();
    ends("job-quota");
  }

  @Test
  void aStartThatCannotReachDataflowIsNamed() throws IOException {
    inject("stuck-launch");
    freshet("deploy --no-wait " + spec(TOPIC, IMPATIENT));
    freshet("suspend orders");
    inject("dataflow-down");
    freshet("resume orders --no-wait");
    assertThat(raised("not-starting")).contains("UNAVAILABLE");
    clear();
    ends("not-starting");
  }

  @Test
  void aRestoredRecordWaitsForThePresentSpec() throws IOException {
    assertThat(attempt("sandbox inject state-restored").err()).contains("no deploy to undo");
    inject("stuck-launch");
    freshet("deploy --no-wait " + spec(TOPIC));
    freshet("suspend orders");
    Path present = spec(TOPIC, "workers: {max: 7}");
    freshet("deploy --no-wait " + present);

    inject("state-restored");
    raised("record-behind");
    freshet("deploy --no-wait " + present);
    ends("record-behind");
  }

  @Test
  void aRejectedSpecFileOpensItsAlert() {
    assertThat(alerts()).isEmpty();
    inject("bad-spec-file");
    opens("spec-file");
    assertThat(freshet("sandbox alerts")).contains("orders", "workers.max");
    clear();
    assertThat(freshet("sandbox read gs://demo-project-freshet/pipelines/")).isEmpty();
  }

  @Test
  void anIncidentWithNothingToStrikeSaysSo() {
    assertThat(attempt("sandbox inject stray-row").err()).contains("shape: rows");
    assertThat(attempt("sandbox inject foreign-job").err()).contains("Deploy a pipeline first");
    assertThat(attempt("sandbox inject sink-rejects --sink gs://demo-project-changes").exitStatus())
        .isEqualTo(2);
  }
}
