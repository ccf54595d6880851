package dev.freshet.simulation.faults;

import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.text.Durations;
import dev.freshet.api.text.Json;
import dev.freshet.api.text.Text;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** Sends requests, meddles in the console, and does what Freshet asks. */
record People(Dice dice, Mailbox mailbox, Console console, Truth truth) {
  private static final List<String> ACTIONS =
      List.of(
          "deploy",
          "deploy",
          "deploy",
          "deploy",
          "suspend",
          "resume",
          "resume",
          "restart",
          "restart-from",
          "rollback",
          "pin",
          "unpin",
          "freeze",
          "unfreeze",
          "unfreeze",
          "backfill",
          "cancel-backfill",
          "delete",
          "keep-job",
          "adopt");

  void act(Subject subject, Optional<JobFacts> running, double eagerness) {
    if (subject.needsRestating && dice.chance(0.2)) {
      restate(subject);
    }
    if (dice.has(Fault.CONSOLE_STOPS_SCAN) && dice.chance(0.2)) {
      console.stopScan(subject);
    }
    if (dice.chance(eagerness)) {
      request(subject, subject.isDeleted() && dice.chance(0.7) ? "deploy" : dice.pick(ACTIONS));
    }
    if (running.filter(subject::isPersons).isPresent() && dice.chance(0.1)) {
      request(subject, "adopt");
    }
    if (subject.isDeleted()
        && !subject.restored
        && !subject.needsRestating
        && truth.active(subject).isEmpty()
        && !mailbox.holdsRequests()
        && dice.strikes(Fault.CONSOLE_LAUNCH, 0.05)) {
      console.launchOwnJob(subject);
    }
    if (dice.strikes(Fault.INVALID_REQUEST, 0.02)) {
      String broken =
          dice.chance(0.5)
              ? spec(subject, subject.lastSent).replace("-changes", "-absent")
              : "{\"name\":\"%s\",\"workers\":7}".formatted(subject.name);
      mailbox.publish(
          subject,
          "invalid",
          Optional.empty(),
          Optional.empty(),
          "{\"action\":\"deploy\",\"pipeline\":" + broken + "}");
    }
    running.ifPresent(job -> console.meddle(subject, job));
  }

  /** Does what Freshet has asked of a person since its last launch, and nothing else. */
  void followAdvice(Subject subject) {
    freeTheName(subject);
    if (!mailbox.holdsRequests()) {
      liftWhatWasKept(subject);
      restate(subject);
      for (Event event : subject.events) {
        Object concern = event.details().get("concern");
        if (Text.of(Concern.RECORD_BEHIND).equals(concern) && subject.advised.add(event.id())) {
          subject.needsRestating = true;
        } else if (Text.of(Concern.BACKFILL_NEEDED).equals(concern)
            && subject.shouldRun()
            && subject.advised.add(event.id())) {
          request(subject, "backfill");
        }
      }
    }
    for (int i = subject.events.size() - 1; i >= 0 && !mailbox.holdsRequests(); i--) {
      Event event = subject.events.get(i);
      Object concern = event.details().get("concern");
      if (event.type() == EventType.LAUNCHING) {
        return;
      } else if (Text.of(Concern.SLOW_DRAIN).equals(concern)) {
        truth.active(subject).stream()
            .filter(job -> job.state() == JobState.DRAINING)
            .forEach(job -> console.cancel(subject, job));
      } else if (subject.shouldRun()
          && Text.of(Concern.GAP_NEEDS_APPROVAL).equals(concern)
          && subject.advised.add(event.id())) {
        request(subject, "restart");
      } else if (subject.shouldRun()
          && event.type() == EventType.SUSPENDED
          && (subject.restored || !subject.stoppedByHand.isEmpty())
          && subject.advised.add(event.id())) {
        request(subject, "resume");
      }
    }
  }

  private void liftWhatWasKept(Subject subject) {
    if (subject.mayBeHeld && !subject.needsRestating) {
      subject.mayBeHeld = false;
      request(subject, "unfreeze");
      if (subject.shouldRun()) {
        request(subject, "resume");
      }
    }
  }

  /** What the manual says to do once the state table has been lost or restored. */
  void restate(Subject subject) {
    if (subject.needsRestating) {
      if (subject.requests.size() > 10) {
        truth.active(subject).stream()
            .filter(job -> job.state() == JobState.DRAINING)
            .forEach(job -> console.cancel(subject, job));
      }
      deploy(subject, subject.lastSent);
      if (subject.restored) {
        List.of("resume", "unfreeze", "unpin").forEach(action -> request(subject, action));
        // The restored record may be waiting for an approval that was given after the backup.
        if (subject.asksOnGap
            && subject.forgottenRequests.stream().anyMatch(sent -> sent.action.equals("restart"))) {
          request(subject, "restart");
        }
      }
    }
  }

  void deploy(Subject subject, Variant variant) {
    subject.lastSent = variant;
    mailbox.publish(
        subject,
        "deploy",
        Optional.of(variant),
        Optional.empty(),
        "{\"action\":\"deploy\",\"pipeline\":" + spec(subject, variant) + "}");
  }

  void request(Subject subject, String action) {
    if ((subject.restored || subject.needsRestating)
        && List.of("keep-job", "adopt").contains(action)) {
      return;
    }
    switch (action) {
      case "deploy" -> deploy(subject, Variant.random(dice, subject.lastSent));
      case "restart-from" ->
          control(
              subject,
              "restart",
              ",\"from\":\"" + truth.now().minus(dice.minutes(2, 90)) + "\"",
              Optional.empty());
      case "cancel-backfill" -> control(subject, action, "backfill", ",\"cancel\":true");
      case "keep-job" -> control(subject, action, "delete", ",\"keepJob\":true");
      case "adopt" ->
          truth.active(subject).stream().findFirst().ifPresent(job -> adopt(subject, job));
      case "pin" -> {
        int min = dice.between(1, 50);
        Bounds pin = new Bounds(min, min + dice.between(0, 50));
        control(
            subject,
            action,
            ",\"min\":" + pin.min() + ",\"max\":" + pin.max() + ",\"for\":\"20m\"",
            Optional.of(pin));
      }
      default -> control(subject, action, "", Optional.empty());
    }
  }

  /** Takes the choice that Freshet gives about a job in its way: adopts it, or else stops it. */
  private void freeTheName(Subject subject) {
    if (!subject.shouldRun() || mailbox.holdsRequests()) {
      return;
    }
    for (JobFacts job : truth.active(subject)) {
      if (!subject.isPersons(job) || subject.pagesAbout(job).findAny().isEmpty()) {
        continue;
      }
      if (job.state() == JobState.RUNNING && subject.advised.add(job.id())) {
        adopt(subject, job);
      } else if (job.state() == JobState.RUNNING || job.state() == JobState.DRAINING) {
        console.cancel(subject, job);
      }
    }
  }

  private void adopt(Subject subject, JobFacts job) {
    Variant variant = Variant.random(dice, subject.lastSent).describing(job);
    String json =
        "{\"action\":\"adopt\",\"jobId\":\"%s\",\"pipeline\":%s}"
            .formatted(job.id(), spec(subject, variant));
    mailbox.publish(subject, "adopt", Optional.of(variant), Optional.empty(), json).adoptee =
        Optional.of(job.id());
  }

  /** For a request that the checks tell apart from others with the same action. */
  private void control(Subject subject, String kind, String action, String more) {
    mailbox.publish(subject, kind, Optional.empty(), Optional.empty(), json(subject, action, more));
  }

  private void control(Subject subject, String action, String more, Optional<Bounds> pin) {
    mailbox.publish(subject, action, Optional.empty(), pin, json(subject, action, more));
  }

  private static String json(Subject subject, String action, String more) {
    return "{\"action\":\"" + action + "\",\"name\":\"" + subject.name + "\"" + more + "}";
  }

  private static String spec(Subject subject, Variant variant) {
    return """
    {"name":"%1$s","source":{"instance":"shop","table":"%1$s","ignoreFamilies":%2$s},
     "sink":{"type":"pubsub","topic":"%9$s","format":"%10$s"},"job":{"machineType":"%3$s"},"upgrade":"%4$s",
     "freshness":{"target":"%11$s"},"workers":{"min":%5$d,"max":%6$d},"scaling":{"manualPin":"20m"},"recovery":{"rewind":"%7$s","onGap":"%8$s","backfill":"auto"}}\
    """
        .formatted(
            subject.name,
            Json.write(new TreeSet<>(variant.output().ignored())),
            variant.build().machineType(),
            variant.replaces() ? "replace" : "drain",
            variant.workers().min(),
            variant.workers().max(),
            Durations.format(subject.rewind),
            subject.asksOnGap ? "ask" : "restart",
            variant.output().topic(),
            variant.build().format(),
            Durations.format(variant.sleeps() ? Variant.SLEEPY_TARGET : Variant.TARGET));
  }
}
