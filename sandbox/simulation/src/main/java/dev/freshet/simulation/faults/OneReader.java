package dev.freshet.simulation.faults;

import dev.freshet.api.event.Concern;
import dev.freshet.api.event.Event;
import dev.freshet.api.spec.SourceParameters;
import dev.freshet.api.text.Text;
import dev.freshet.operator.cloud.LaunchRequest;
import dev.freshet.sandbox.dataflow.JobFacts;
import dev.freshet.sandbox.dataflow.JobState;
import dev.freshet.simulation.faults.Violation.Invariant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** No change-stream name is started twice, and a pipeline has at most one job reading. */
final class OneReader {
  private static final int TICKS_TO_MEND = 3;

  private final Set<String> streamNames = new HashSet<>();

  void checkLaunch(Subject subject, LaunchRequest request) {
    if ("false".equals(request.parameters().get(SourceParameters.RESUME))
        && !streamNames.add(request.parameters().get(SourceParameters.NAME))) {
      throw new Violation(
          Invariant.ONE_READER, subject.name, "a change-stream name was started twice");
    }
  }

  /** A person's job that Freshet has paged about, and has launched nothing beside since. */
  private static boolean isExcused(Subject subject, JobFacts job, List<JobFacts> running) {
    return subject.isPersons(job)
        && subject
            .pagesAbout(job)
            .filter(page -> Text.of(Concern.NAME_TAKEN).equals(page.details().get("concern")))
            .map(Event::time)
            .findFirst()
            .filter(
                told ->
                    running.stream()
                        .noneMatch(
                            other ->
                                !subject.isPersons(other)
                                    && subject.launchOf(other).decidedAt.isAfter(told)))
            .isPresent();
  }

  /** A late call may leave two readers, for three ticks that can act. */
  void afterStep(Subject subject, List<JobFacts> active, boolean operatorCouldAct) {
    List<JobFacts> running =
        active.stream().filter(job -> job.state() == JobState.RUNNING).toList();
    // Freshet may not stop a person's job, so it has to call them, unless it has no job of its own.
    if (running.stream().filter(job -> !isExcused(subject, job, running)).count() < 2
        || running.stream().allMatch(subject::isPersons)) {
      subject.ticksWithTwoReaders = 0;
      return;
    }
    boolean mayBeFrozen =
        subject
            .newest("freeze", "unfreeze", "delete", "keep-job")
            .map(sent -> sent.action.equals("freeze"))
            .orElse(
                subject.mayBeHeld
                    && subject.everyRequest().anyMatch(sent -> sent.action.equals("freeze")));
    // With no record, Freshet cannot know which job it gave up, and has to page instead.
    boolean knows = !subject.needsRestating;
    subject.ticksWithTwoReaders += operatorCouldAct && knows && !mayBeFrozen ? 1 : 0;
    if (!subject.hadLateCall || subject.ticksWithTwoReaders > TICKS_TO_MEND) {
      throw new Violation(Invariant.ONE_READER, subject.name, "two jobs are reading");
    }
  }
}
