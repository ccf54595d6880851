package dev.freshet.simulation.faults;

import dev.freshet.api.time.Times;
import dev.freshet.operator.loop.Operator;
import dev.freshet.operator.stored.RecordFormat;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.simulation.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Loses a pipeline's record, or restores it from a backup, at a moment when no message is on its
 * way.
 */
final class Disasters {
  private record Backup(Runnable restore, Instant at, int specs, int boundsSent) {}

  private final Dice dice;
  private final Simulation sim;
  private final Truth truth;
  private final Watching watching;
  private final Map<String, Backup> backups = new HashMap<>();

  Disasters(Dice dice, Simulation sim, Truth truth, Watching watching) {
    this.dice = dice;
    this.sim = sim;
    this.truth = truth;
    this.watching = watching;
  }

  void threaten(Subject subject) {
    if (dice.has(Fault.RECORD_RESTORED) && dice.chance(0.05) && sim.store().has(subject.name)) {
      backups.put(
          subject.name,
          new Backup(
              sim.store().backUp(subject.name),
              truth.now(),
              subject.versions.count(),
              subject.boundsSent.size()));
    }
    // Nothing but the record says that a job is a person's, so those cases are left to the stories.
    boolean changedHands = subject.custody.hasChangedHands();
    if (subject.restored || (changedHands && !runsItsOwnJob(subject))) {
      return;
    }
    if (dice.chance(0.005) && isAllPublished(subject) && dice.strikes(Fault.RECORD_LOST, 1)) {
      sim.store().deleteRow(subject.name);
      if (dice.chance(0.5)) {
        sim.store().deleteHistory(subject.name);
      }
      backups.remove(subject.name);
      // The record's copy keeps these.
      List<Sent> controls =
          subject.requests.stream()
              .filter(sent -> Set.of("suspend", "freeze", "pin").contains(sent.action))
              .toList();
      subject.forgottenRequests.addAll(controls);
      subject.mayBeHeld |= !controls.isEmpty() || !subject.stoppedByHand.isEmpty();
      subject.lostAt = subject.isDeleted() ? Optional.empty() : Optional.of(truth.now());
      forget(subject);
    } else if (backups.containsKey(subject.name)
        && !changedHands
        && dice.chance(0.015)
        && isAllPublished(subject)
        && dice.strikes(Fault.RECORD_RESTORED, 1)) {
      restore(subject, backups.get(subject.name));
    }
  }

  /** Someone has to be told of a record that is gone, by any tick that nothing disturbed. */
  void checkPaged(Subject subject, Operator.Tick tick) {
    if (!sim.store().has(subject.name)
        && subject
            .lostAt
            .filter(at -> Times.passed(Duration.ofMinutes(3), at, truth.now()))
            .isPresent()
        && !tick.failed().contains(subject.name)) {
      throw new Violation(
          Violation.Invariant.SETTLES, subject.name, "nobody is told that its record is lost");
    }
  }

  private void restore(Subject subject, Backup backup) {
    backup.restore().run();
    subject.restored = true;
    subject.missedASpec = subject.versions.count() > backup.specs();
    subject.forgottenRequests.addAll(subject.requests);
    // The old record cannot tell what Freshet has done since from a person's doing.
    subject.boundsByHand.addAll(
        subject.boundsSent.subList(backup.boundsSent(), subject.boundsSent.size()));
    for (Launch launch : subject.launches.values()) {
      launch.predatesRestore = true;
      launch.onTrial = true;
      launch.adoptedSuspended |= !launch.decidedAt.isBefore(backup.at());
    }
    forget(subject);
  }

  private boolean runsItsOwnJob(Subject subject) {
    List<JobFacts> active = truth.active(subject);
    return !subject.isDeleted()
        && active.size() == 1
        && active.get(0).state() == JobState.RUNNING
        && !subject.isPersons(active.get(0));
  }

  private void forget(Subject subject) {
    dice.note(() -> "the record of " + subject.name + " is gone");
    watching.forget(
        subject.name,
        subject.restored
            ? RecordFormat.read(subject.name, sim.store().json(subject.name).orElseThrow())
                .outbox()
                .nextSequence()
            : 1);
    subject.requests.clear();
    subject.versions.forget();
    subject.goBack(truth.now());
    subject.needsRestating = true;
    subject.forgotten = true;
    // With no job that has read, nothing outside the record says when the pipeline was to start.
    if (truth.jobs(subject).noneMatch(truth::hasRead)) {
      subject.owedFrom = Instant.MAX;
    }
  }

  private boolean isAllPublished(Subject subject) {
    return sim.published().containsAll(subject.events);
  }
}
