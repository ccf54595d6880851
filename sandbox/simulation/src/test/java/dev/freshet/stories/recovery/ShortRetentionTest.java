package dev.freshet.stories.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.event.EventType;
import dev.freshet.sandbox.bigtable.Faults;
import dev.freshet.stories.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The sandbox's retention of seconds leaves no slack, so expiry is easily taken for a stream that
 * was switched off.
 */
class ShortRetentionTest extends Scenario {
  @BeforeEach
  void loseSightOfTheStream() {
    deployUntilGood();
    bigtable.faults().setOutage(Faults.Outage.STREAMS);
    bigtable.settings().setMinimumRetention(Duration.ofSeconds(45));
    stream.enable(Duration.ofSeconds(45));
    run(minutes(20));
  }

  @Test
  void theEndOfRetentionMovesWhileItIsSearchedFor() {
    sim.wire()
        .tap(
            (name, call) -> {
              if (name.equals("readChangeStream")) {
                sim.clock().advance(Duration.ofMillis(600));
              }
              return call.get();
            });
    assertTheStreamIsNotBlamed();
  }

  @Test
  void aRetentionThatWasShortBetweenTwoChecksExplainsTheRefusal() {
    stream.enable(Duration.ofDays(7));
    assertTheStreamIsNotBlamed();
  }

  private void assertTheStreamIsNotBlamed() {
    bigtable.faults().setOutage(Faults.Outage.NONE);
    runUntil(EventType.GAP);
    assertThat(timeline()).doesNotContain("switched off and on again under it");
  }
}
