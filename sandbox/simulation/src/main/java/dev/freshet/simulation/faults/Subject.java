package dev.freshet.simulation.faults;

import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Bounds;
import dev.freshet.sandbox.bigtable.ChangeStream;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.project.DemoProject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One pipeline of a run, as people and the services know it. Nothing here comes from the operator's
 * record.
 */
final class Subject {
  final String name;
  final TableName table;
  final ChangeStream stream;
  final Instant streamBegan;
  final Duration rewind;
  final boolean asksOnGap;

  /** In the order of publishing. */
  final List<Sent> requests = new ArrayList<>();

  /** Those from before a restore, on which the old record may still act. */
  final List<Sent> forgottenRequests = new ArrayList<>();

  /** Every event that the operator has saved, in order. */
  final List<Event> events = new ArrayList<>();

  /** By {@link Launch#key}. */
  final Map<String, Launch> launches = new LinkedHashMap<>();

  final Custody custody = new Custody();
  final Versions versions;
  final NoLeak noLeak = new NoLeak();

  Variant lastSent = Variant.FIRST;

  /** Bounds set in the console, which Freshet may go on sending as a pin. */
  final List<Bounds> boundsByHand = new ArrayList<>();

  final List<Bounds> boundsSent = new ArrayList<>();

  /** The ids of the jobs that a person has stopped, which races with their requests. */
  final Set<String> stoppedByHand = new HashSet<>();

  /** The ids of the jobs that Freshet has tried to stop. */
  final Set<String> stopsSent = new HashSet<>();

  /** The events and jobs that a person has acted on, by id. */
  final Set<String> advised = new HashSet<>();

  boolean replacedByHand;
  boolean scanStoppedByHand;

  /** Whether its record was ever lost or restored. */
  boolean forgotten;

  Instant lastInterruption = Instant.MIN;
  boolean hadLateCall;
  int ticksWithTwoReaders;

  /** Each change committed from this time on has to reach the sink, or lie inside a gap. */
  Instant owedFrom = Instant.MAX;

  /**
   * An observer must have confirmed delivery up to here, unless someone has since asked to go back.
   */
  Instant surelyConfirmed = Instant.MIN;

  Instant wentBackAt = Instant.MIN;

  /** When it was last asleep with nothing wrong, since faults stopped. */
  Instant sleptWellAt = Instant.EPOCH;

  /** Whether its record is an old one, which may rightly act on requests that were since undone. */
  boolean restored;

  /** Whether that record lacks the newest accepted spec, so that it must launch nothing. */
  boolean missedASpec;

  /** When its record was last lost, unless it had been deleted. */
  Optional<Instant> lostAt = Optional.empty();

  /** Whether people have yet to say again what they want, after its record was lost or restored. */
  boolean needsRestating;

  /** Whether a suspension or a freeze may have outlived a lost record, for people to lift. */
  boolean mayBeHeld;

  /** Whether a person has chosen to leave the copy incomplete. */
  boolean mayStayUnhealed;

  private int eventsBeforeLife;

  Subject(String name, ChangeStream stream, Duration rewind, boolean asksOnGap, Truth truth) {
    this.name = name;
    this.table = table(name);
    this.stream = stream;
    this.streamBegan = truth.now();
    this.rewind = rewind;
    this.asksOnGap = asksOnGap;
    this.versions = new Versions(this, truth);
  }

  static TableName table(String name) {
    return new TableName(DemoProject.PROJECT, DemoProject.INSTANCE, name);
  }

  /** The newest request that counts, among those with one of the actions. */
  Optional<Sent> newest(String... actions) {
    List<String> wanted = Arrays.asList(actions);
    for (int i = requests.size() - 1; i >= 0; i--) {
      if (requests.get(i).counts() && wanted.contains(requests.get(i).action)) {
        return Optional.of(requests.get(i));
      }
    }
    return Optional.empty();
  }

  Stream<Sent> everyRequest() {
    return Stream.concat(forgottenRequests.stream(), requests.stream());
  }

  boolean isDeleted() {
    return newest("deploy", "adopt", "delete", "keep-job").flatMap(sent -> sent.variant).isEmpty();
  }

  /** What the requests ask for, by the design's rule of order. */
  boolean shouldRun() {
    return !isDeleted()
        && newest("suspend", "resume", "delete", "keep-job")
            .filter(sent -> sent.action.equals("suspend"))
            .isEmpty();
  }

  Launch launchOf(JobFacts job) {
    return Objects.requireNonNull(launches.get(Launch.key(job)));
  }

  boolean isPersons(JobFacts job) {
    return custody.isPersons(launchOf(job));
  }

  /** The escalations that name a job. */
  Stream<Event> pagesAbout(JobFacts job) {
    return life().stream()
        .filter(event -> event.type() == EventType.ESCALATED && event.reason().contains(job.id()));
  }

  /** A deploy has created the pipeline, or an adoption has. */
  void beginLife(Instant start) {
    owedFrom = start;
    goBack(Instant.MIN);
    eventsBeforeLife = events.size();
    custody.letGo();
  }

  /** The events since the pipeline was last created. */
  List<Event> life() {
    return events.subList(eventsBeforeLife, events.size());
  }

  /** The position may now move back, so only jobs launched later count as confirming it. */
  void goBack(Instant now) {
    surelyConfirmed = Instant.MIN;
    wentBackAt = now;
  }
}
