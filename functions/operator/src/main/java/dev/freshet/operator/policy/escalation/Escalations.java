package dev.freshet.operator.policy.escalation;

import dev.freshet.api.event.Concern;
import dev.freshet.api.event.EventType;
import dev.freshet.api.text.Text;
import dev.freshet.operator.state.EventDraft;
import dev.freshet.operator.state.Phase;
import dev.freshet.operator.state.PipelineRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What needs a person, worked out from the facts in the record whenever it is asked for. */
public final class Escalations {
  /** These are no reason for a stream to get nowhere. */
  private static final Set<Concern> ASIDES =
      Set.of(
          Concern.RETENTION_RISK,
          Concern.BACKFILL_NEEDED,
          Concern.BACKFILL_FAILS,
          Concern.COPY_DIFFERS,
          Concern.VERIFY_FAILS,
          Concern.DEAD_LETTERS,
          Concern.ROLLED_BACK);

  private Escalations() {}

  public static List<ToDo> of(PipelineRecord record, Instant now) {
    List<ToDo> all = found(record, now);
    if (isUnexplained(all) && !(record.phase() instanceof Phase.Deleted)) {
      Leftovers.of(record).or(() -> TargetConcerns.of(record, now)).ifPresent(all::add);
    }
    all.sort(Comparator.comparing(ToDo::concern));
    return all;
  }

  /** Those with a cause that is seen now. */
  static List<ToDo> found(PipelineRecord record, Instant now) {
    List<ToDo> all = new ArrayList<>();
    record
        .observed()
        .obstacles()
        .forEach(obstacle -> PipelineConcerns.of(record, obstacle, now).ifPresent(all::add));
    if (record.phase() instanceof Phase.Deleted) {
      return all;
    }
    all.addAll(PipelineConcerns.of(record, now));
    all.addAll(BackfillConcerns.of(record, now));
    all.addAll(VerifyConcerns.of(record, now));
    record.active().ifPresent(job -> all.addAll(JobConcerns.of(record, job, now)));
    if (isUnexplained(all)) {
      Watchdog.of(record, now).ifPresent(all::add);
    }
    return all;
  }

  private static boolean isUnexplained(List<ToDo> found) {
    return found.stream().map(ToDo::concern).allMatch(ASIDES::contains);
  }

  /** Announces each matter that is new. One that ends and comes back is new again. */
  public static PipelineRecord announce(PipelineRecord before, Instant now) {
    PipelineRecord record = before;
    Set<String> standing = new TreeSet<>();
    for (ToDo toDo : of(before, now)) {
      if (toDo.concern() != Concern.RETENTION_RISK
          && standing.add(toDo.matter())
          && !before.outbox().escalated().contains(toDo.matter())) {
        record =
            record.announce(
                EventDraft.of(EventType.ESCALATED, toDo.text())
                    .with("concern", Text.of(toDo.concern())),
                now);
      }
    }
    return record.with(record.outbox().withEscalated(List.copyOf(standing)));
  }
}
