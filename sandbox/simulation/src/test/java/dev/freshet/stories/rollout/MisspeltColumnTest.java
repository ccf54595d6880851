package dev.freshet.stories.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.stories.Scenario;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MisspeltColumnTest extends Scenario {
  private static final String KEY = ", keySecret: projects/demo-project/secrets/key/versions/1}";

  @BeforeEach
  void addAnEmail() {
    add("email");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hash: {columns: ['cf:emial']" + KEY,
        "hash: {columns: ['cf:Email']" + KEY,
        "hash: {columns: ['cf: email']" + KEY,
        "only: [cf], hash: {columns: ['cf:e_mail']" + KEY,
        "ignoreColumns: ['cf:emails']",
        "ignoreColumns: ['*:EMAIL']",
        "ignoreColumns: [emal]",
        "ignoreColumns: ['other:email'], futureFamilies: [other]"
      })
  void aNameThatWouldLeaveItsColumnInTheClearIsRefused(String filter) {
    Event answer = deploy(source(filter));

    assertThat(answer.type()).isEqualTo(EventType.REJECTED);
    assertThat(answer.reason()).contains("did you mean cf:email,");
    assertThat(launched()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hash: {columns: ['cf:email']" + KEY,
        "hash: {columns: ['cf:passport']" + KEY,
        "hash: {columns: ['cf:email', 'cf:email2']" + KEY,
        "ignoreColumns: ['*:email', 'cf:email2']",
        "only: ['cf:n', 'cf:email2'], hash: {columns: ['cf:email2']" + KEY,
        "ignoreColumns: ['cf:email2'], futureColumns: ['cf:email2']",
        "ignoreColumns: [email2], futureColumns: [email2]"
      })
  void aNameThatIsThereOrRareOrVouchedForIsAccepted(String filter) {
    assertThat(deploy(source(filter)).type()).isEqualTo(EventType.ACCEPTED);
  }

  @Test
  void aLookalikeThatComesLaterBreaksNoDeployButDoctorNamesIt() {
    String source = source("ignoreColumns: ['cf:passprot']");
    deployUntilGood(source);
    add("passport");

    assertThat(deploy(source, "workers: {max: 3}").type()).isEqualTo(EventType.ACCEPTED);
    assertThat(view().examine(now()))
        .singleElement()
        .asString()
        .contains("did you mean cf:passport,");
  }

  @Test
  void aSampleThatIsRefusedAcceptsNothing() {
    failAll("sampleColumns", CloudException.Status.PERMISSION_DENIED);

    assertThat(deploy(source("ignoreColumns: ['cf:emial']")).type()).isEqualTo(EventType.REJECTED);
  }

  private void add(String qualifier) {
    bigtable
        .rows(DemoTables.ORDERS, "default")
        .mutate(
            ByteString.copyFromUtf8("ada"),
            List.of(Mutations.set("cf", qualifier, ByteString.copyFromUtf8("v"))));
  }

  private static String source(String more) {
    return "source: {instance: shop, table: orders, " + more + "}";
  }
}
