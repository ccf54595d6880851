package dev.freshet.operator.observe;

import dev.freshet.api.spec.Source;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.decision.Answer;
import dev.freshet.operator.decision.StreamCheck;
import dev.freshet.operator.ports.ChangeStreams;
import dev.freshet.operator.state.Continuity;
import dev.freshet.operator.state.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * Asks Bigtable whether it would serve a time. Its status for an expired position is not
 * documented, so a refusal is told by its behaviour and never by its code or text.
 *
 * <p>Each method throws a passing {@link CloudException} when there is no clear answer.
 */
public final class Probe {
  private static final Duration SHORTEST_RETENTION = Duration.ofDays(1);
  private static final Duration PRECISION = Duration.ofSeconds(1);

  private final ChangeStreams streams;
  private final Source source;

  private final Instant recent;
  private final Instant expectedEdge;
  private final InstantSource clock;
  private final Duration retention;

  /** The oldest readable time lies after {@code refused}, and no later than {@code accepted}. */
  record Edge(Instant refused, Instant accepted) {}

  public Probe(
      ChangeStreams streams, Source source, Optional<Duration> retention, InstantSource clock) {
    this.streams = streams;
    this.source = source;
    this.clock = clock;
    this.retention = retention.orElse(SHORTEST_RETENTION);
    Instant now = clock.instant();
    this.recent = now.minus(slack(this.retention)).truncatedTo(ChronoUnit.MILLIS);
    this.expectedEdge = now.minus(this.retention).truncatedTo(ChronoUnit.MILLIS);
  }

  Instant recent() {
    return recent;
  }

  /** Where retention ends, unless the stream is younger or its retention was shorter lately. */
  Instant expectedEdge() {
    return expectedEdge;
  }

  /**
   * When the stream was switched on, if that was after a time and too lately for any retention to
   * explain the refusal.
   */
  public Optional<Instant> switchedOnAfter(Instant time) {
    return ask(time) instanceof Answer.Refused refusal
        ? Optional.of(bisect(time, recent, refusal).accepted())
            .filter(edge -> isWithin(ComparableUtils.min(retention, SHORTEST_RETENTION), edge))
        : Optional.empty();
  }

  public Answer ask(Instant time) {
    Optional<CloudException> first = refusal(time);
    if (first.isEmpty()) {
      return new Answer.Accepted();
    }
    Optional<CloudException> ofRecent = refusal(recent);
    if (ofRecent.isPresent()) {
      return new Answer.Unreadable(ofRecent.get().describe());
    }
    if (!time.isBefore(recent) || accepts(time, first.get().status())) {
      throw unclear(time);
    }
    return new Answer.Refused(first.get().status());
  }

  /**
   * Bigtable refuses every time from before the stream was last switched on, so it is asked about
   * the last check.
   */
  StreamCheck checkContinuity(Phase.Active job, boolean seemsOff) {
    Continuity last = job.evidence().continuity();
    // The retention may have been as short as this at some time since.
    Duration shortest =
        Collections.min(List.of(retention, last.retention().orElse(retention), SHORTEST_RETENTION));
    // A replacement starts after its predecessor's last check, and answers for the time between.
    Instant earliest = ComparableUtils.min(job.origin().start(), last.unbrokenAt());
    Instant lastCheck =
        ComparableUtils.max(last.unbrokenAt().minus(slack(shortest)), earliest)
            .truncatedTo(ChronoUnit.MILLIS);
    Answer answer = ask(lastCheck);
    if (answer instanceof Answer.Unreadable && !seemsOff) {
      throw unclear(lastCheck);
    }
    if (!(answer instanceof Answer.Refused refusal)) {
      return answer instanceof Answer.Accepted
          ? new StreamCheck.Unbroken()
          : new StreamCheck.Interrupted();
    }
    Instant edge = bisect(lastCheck, recent, refusal).accepted();
    if (isWithin(shortest, edge)) {
      return new StreamCheck.Interrupted();
    }
    return edge.isAfter(last.unbrokenAt())
        ? new StreamCheck.Expired(edge)
        : new StreamCheck.Unbroken();
  }

  Edge bisect(Instant refused, Instant accepted, Answer.Refused refusal) {
    Edge edge = new Edge(refused, accepted);
    // An accepted probe waits for a heartbeat, so try first where the edge most likely is.
    for (Instant guess :
        List.of(expectedEdge.minus(PRECISION), expectedEdge.plus(PRECISION.multipliedBy(4)))) {
      if (guess.isAfter(edge.refused()) && guess.isBefore(edge.accepted())) {
        edge = narrow(edge, guess, refusal);
      }
    }
    while (edge.refused().plus(PRECISION).isBefore(edge.accepted())) {
      Duration half = Duration.between(edge.refused(), edge.accepted()).dividedBy(2);
      edge = narrow(edge, edge.refused().plus(half).truncatedTo(ChronoUnit.MILLIS), refusal);
    }
    // Had the stream failed as a whole part-way, every later probe would have looked expired.
    if (!ask(edge.refused()).equals(refusal)) {
      throw unclear(edge.refused());
    }
    return edge;
  }

  /** One try is enough, once it is known which status a refusal has. */
  private Edge narrow(Edge edge, Instant time, Answer.Refused refusal) {
    return accepts(time, refusal.status())
        ? new Edge(edge.refused(), time)
        : new Edge(time, edge.accepted());
  }

  private boolean accepts(Instant time, CloudException.Status refusal) {
    Optional<CloudException> answer = refusal(time);
    if (answer.isPresent() && answer.get().status() != refusal) {
      throw unclear(time);
    }
    return answer.isEmpty();
  }

  /** By the present time, since the end of retention moves on while it is searched for. */
  private boolean isWithin(Duration period, Instant time) {
    return time.isAfter(clock.instant().minus(period).plus(slack(period)));
  }

  /** Far enough back that a clock running ahead does not ask about the future. */
  private static Duration slack(Duration retention) {
    return ComparableUtils.min(Duration.ofMinutes(1), retention.dividedBy(20));
  }

  private static CloudException unclear(Instant time) {
    return CloudException.unavailable("Bigtable gave no clear answer about reading from " + time);
  }

  private Optional<CloudException> refusal(Instant time) {
    try {
      streams.open(source, time);
      return Optional.empty();
    } catch (CloudException e) {
      if (e.isPassing()) {
        throw e;
      }
      return Optional.of(e);
    }
  }
}
