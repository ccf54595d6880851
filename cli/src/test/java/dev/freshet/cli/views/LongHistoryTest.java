package dev.freshet.cli.views;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.cli.Run;
import dev.freshet.google.GoogleCloud;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.query.Pipelines;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.ChangeStream;
import dev.freshet.simulation.wired.WiredSimulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LongHistoryTest {
  @TempDir Path dir;
  private WiredSimulation sim;

  @BeforeEach
  void deploy() throws IOException {
    sim = new WiredSimulation(dir, Duration.ofHours(3));
    sim.request(WiredSimulation.deployRequest("orders", ""));
    sim.step();
  }

  @AfterEach
  void stop() throws IOException {
    sim.close();
  }

  @Test
  void theLastHourCostsTheSameHoweverMuchCameBefore() {
    Instant now = Instant.now();
    Instant hourAgo = now.minus(Duration.ofHours(1));
    append(500, now, Duration.ofMinutes(1));
    int inAShortHistory = eventsReadToReach(hourAgo);
    append(5_000, now, Duration.ofMinutes(1));

    assertThat(eventsReadToReach(hourAgo)).isEqualTo(inAShortHistory).isBetween(61, 499);
  }

  @Test
  void everyFilterFindsWhatItWouldInTheWholeHistory() {
    Instant now = Instant.now();
    append(3_000, now, Duration.ofSeconds(1));
    List<Long> all = sequences();

    for (int count : List.of(1, 199, 200, 201, 1_600, 2_999)) {
      List<Long> latest = all.subList(all.size() - count, all.size());
      assertThat(sequences("--last=" + count)).isEqualTo(latest);
      assertThat(sequences("--since=" + now.minusSeconds(count - 1L))).isEqualTo(latest);
    }
    assertThat(sequences("--type=accepted", "--last=1")).containsExactly(all.get(0));
  }

  @Test
  void aReportOfTheLastMinuteStillHasTheEventOfAnOldGap() throws IOException {
    sim.stepUntil("health", () -> !sim.events("orders", EventType.HEALTHY).isEmpty());
    ChangeStream stream = sim.cloud().bigtable().stream(DemoTables.ORDERS);
    stream.disable();
    sim.stepUntil("an escalation", () -> !sim.events("orders", EventType.ESCALATED).isEmpty());
    stream.enable(Duration.ofDays(1));
    sim.stepUntil("a gap", () -> !sim.events("orders", EventType.GAP).isEmpty());
    append(500, sim.now(), Duration.ZERO);
    Path page = dir.resolve("orders.html");

    Run.of(sim.environment(), "", "report", "orders", "--since=1m", "--output=" + page).succeeded();

    assertThat(Jsoup.parse(page).select("li p").eachText())
        .contains(sim.events("orders", EventType.GAP).get(0).reason())
        .doesNotContain("Scaled.");
  }

  private List<Long> sequences(String... filters) {
    String[] args =
        Stream.concat(Stream.of("history", "orders", "--json"), Stream.of(filters))
            .toArray(String[]::new);
    return Run.of(sim.environment(), "", args).succeeded().json().findValues("sequence").stream()
        .map(JsonNode::asLong)
        .toList();
  }

  private int eventsReadToReach(Instant from) {
    GoogleCloud google = sim.google();
    AtomicInteger read = new AtomicInteger();
    StateStore counting =
        Reflection.newProxy(
            StateStore.class,
            (proxy, method, args) -> {
              Object result = method.invoke(google.store(), args);
              if (result instanceof List<?> events) {
                read.addAndGet(events.size());
              }
              return result;
            });
    RecentEvents.reaching(
        new Pipelines(google.deployment(), google.cloud(), counting).require("orders"), from);
    return read.get();
  }

  private void append(int count, Instant last, Duration apart) {
    StateStore store = sim.google().store();
    StateStore.Stored stored = store.load("orders").orElseThrow();
    long first = stored.record().outbox().nextSequence();
    List<Event> events =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Event(
                        "e" + (first + i),
                        first + i,
                        last.minus(apart.multipliedBy(count - 1L - i)),
                        "orders",
                        EventType.SCALED,
                        "Scaled.",
                        Optional.empty(),
                        Map.of()))
            .toList();
    Lists.partition(events, 1_000).forEach(store::append);
    assertThat(
            store.save(
                stored.record().with(stored.record().outbox().after(first + count - 1)),
                stored.revision()))
        .isTrue();
  }
}
