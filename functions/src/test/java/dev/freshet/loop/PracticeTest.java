package dev.freshet.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.decision.Action;
import org.junit.jupiter.api.Test;

/** Its thread reports no failure, so nothing else would show that it had stopped short. */
class PracticeTest {
  @Test
  void itGetsAsFarAsALaunch() {
    assertThat(Practice.firstPass().actions()).singleElement().isInstanceOf(Action.Launch.class);
  }
}
