package dev.freshet.operator.loop;

import dev.freshet.api.request.Stamp;
import dev.freshet.api.status.Gap;
import dev.freshet.api.time.Times;
import dev.freshet.operator.ports.Log;
import dev.freshet.operator.ports.Resources;
import dev.freshet.operator.ports.StateStore;
import dev.freshet.operator.state.DesiredState;
import dev.freshet.operator.state.Obstacle;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the records against their copies: refreshes those, and finds what the table has lost. */
final class CopySweep {
  /** A job that is taken back loses so much of what was known of its delivery. */
  private static final Duration REFRESH = Duration.ofHours(1);

  /** A copy this new may be of a record that was made after the tick listed them. */
  private static final Duration HEAD_START = Duration.ofMinutes(2);

  /** The largest fleet refreshes 84 copies a tick, and reads each back in the next. */
  private static final int COPIES_PER_TICK = 200;

  /** What a copy has to show at once. */
  private record Gist(
      Stamp decided,
      List<Stamp> controls,
      boolean deleted,
      Optional<String> jobId,
      boolean good,
      List<Gap> openGaps) {
    static Gist of(PipelineRecord record) {
      DesiredState desired = record.desired();
      return new Gist(
          desired.decided(),
          List.of(desired.suspended().stamp(), desired.frozen().stamp(), desired.pin().stamp()),
          record.phase() instanceof Phase.Deleted,
          record.active().map(Phase.Active::jobId),
          record.stream().isGood(),
          record.gaps().open());
    }
  }

  private record Known(Resources.Listed file, Gist gist, Position position) {
    /** It still shows that there was a record. */
    static Known unreadable(Resources.Listed file) {
      return new Known(
          file,
          new Gist(Stamp.NEVER, List.of(), false, Optional.empty(), false, List.of()),
          Position.exactly(Instant.EPOCH));
    }
  }

  private final RecordCopies copies;
  private final Ledger ledger;
  private final Log log;

  /** Spares reading each copy on every tick. */
  private final Map<String, Known> known = new ConcurrentHashMap<>();

  CopySweep(RecordCopies copies, Ledger ledger, Log log) {
    this.copies = copies;
    this.ledger = ledger;
    this.log = log;
  }

  /**
   * A failure is only logged.
   *
   * @param lost is told of each pipeline whose record is gone, and says whether that is news
   */
  void run(
      Map<String, StateStore.Stored> records, Budget budget, Instant now, Predicate<String> lost) {
    attempt(() -> sweep(copies.list(), records, budget, now, lost));
  }

  private void sweep(
      Map<String, Resources.Listed> files,
      Map<String, StateStore.Stored> records,
      Budget budget,
      Instant now,
      Predicate<String> lost) {
    known.entrySet().removeIf(copy -> !copy.getValue().file().equals(files.get(copy.getKey())));
    List<String> due =
        Stream.concat(files.keySet().stream(), records.keySet().stream())
            .distinct()
            .filter(name -> !known.containsKey(name) || isStale(records.get(name), name, now))
            .collect(Collectors.toCollection(ArrayList::new));
    // In another order each time, so that one which keeps failing holds up no others for long.
    Collections.shuffle(due, new Random(now.getEpochSecond()));
    // A copy with no record may be a loss, which cannot wait for its turn.
    due.sort(Comparator.comparing(records::containsKey));
    due.stream()
        .limit(COPIES_PER_TICK)
        .takeWhile(unused -> budget.exhausted().isEmpty())
        .forEach(name -> attempt(() -> refresh(name, files.get(name), records.get(name), now)));
    known.forEach((name, copy) -> attempt(() -> compare(name, copy, records.get(name), now, lost)));
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      log.write(
          Log.Severity.WARNING,
          "The copies of records will be looked at again: " + e.getMessage(),
          Map.of());
    }
  }

  private void refresh(
      String name,
      Resources.@Nullable Listed file,
      StateStore.@Nullable Stored stored,
      Instant now) {
    if (file != null && !known.containsKey(name)) {
      copies
          .read(name)
          .map(copy -> new Known(file, Gist.of(copy), copy.stream().position()))
          .or(() -> Optional.of(Known.unreadable(file)).filter(unused -> stored == null))
          .ifPresent(copy -> known.put(name, copy));
    }
    if (stored != null && isStale(stored, name, now)) {
      copies.keep(stored.record());
    }
  }

  private boolean isStale(StateStore.@Nullable Stored stored, String name, Instant now) {
    Known copy = known.get(name);
    if (stored == null || copy == null) {
      return stored != null;
    }
    PipelineRecord record = stored.record();
    return !isLater(copy, record)
        && (!copy.gist().equals(Gist.of(record))
            || (!copy.position().equals(record.stream().position())
                && Times.passed(REFRESH, copy.file().written(), now)));
  }

  private void compare(
      String name,
      Known copy,
      StateStore.@Nullable Stored stored,
      Instant now,
      Predicate<String> lost) {
    if (stored != null && !(stored.record().phase() instanceof Phase.Deleted)) {
      ledger.amend(
          stored,
          record ->
              record.with(
                  Obstacle.Outdated.class,
                  Optional.of(new Obstacle.Outdated()).filter(unused -> isLater(copy, record))));
    } else if (!copy.gist().deleted()
        && (stored == null || isLater(copy, stored.record()))
        && Times.passed(HEAD_START, copy.file().written(), now)
        && lost.test(name)) {
      log.write(
          Log.Severity.ERROR,
          "The state table has lost the record of %s, so nothing manages it; deploy its spec, or remove %s to forget it."
              .formatted(name, copy.file().path()),
          Map.of("pipeline", name));
    }
  }

  private static boolean isLater(Known copy, PipelineRecord record) {
    return copy.gist().decided().isAfter(record.desired().decided());
  }
}
