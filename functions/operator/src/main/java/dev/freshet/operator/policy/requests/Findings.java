package dev.freshet.operator.policy.requests;

import dev.freshet.api.input.Problem;
import dev.freshet.api.request.Stamp;
import dev.freshet.api.spec.Spec;
import dev.freshet.api.status.Gap;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.policy.launch.TemplateSpec;
import dev.freshet.operator.policy.recovery.Delivery;
import dev.freshet.operator.state.Cause;
import dev.freshet.operator.state.DesiredState;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.Position;
import dev.freshet.operator.state.Version;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What was looked up in the project to judge a request.
 *
 * @param matching as JSON, the sections that would make a spec describe the job to adopt
 * @param switchedOn when the change stream was switched on, if the pipeline could start or be
 *     rewound before that
 */
public record Findings(
    List<Problem> problems,
    Optional<TemplateSpec> template,
    Optional<Adoptee> adoptee,
    Optional<String> matching,
    Past past,
    Optional<Instant> switchedOn) {
  public static final Findings NONE = of(List.of(), Optional.empty());

  /** A running job that can be taken over. */
  public record Adoptee(Job job, String streamName, Checkpoint checkpoint) {
    /** Whether it reads under the change-stream name of an earlier pipeline. */
    public boolean carriesOn(PipelineRecord earlier) {
      return earlier.phase().streamName().equals(Optional.of(streamName));
    }

    /** How far it is taken to have delivered. */
    public Instant delivered(Spec spec) {
      return checkpoint
          .position()
          .minus(spec.recovery().holdTime())
          .minus(Delivery.openWindow(spec, Cause.ADOPTION));
    }
  }

  /**
   * What history, Dataflow and the record's copy know of a pipeline, and its record does not.
   *
   * @param sequence the highest sequence number that was used
   * @param widened whether the copy shows a new destination or wider filter that is no gap yet
   * @param lastJob the newest job that got as far as reading
   * @param position that of the record's copy, if the pipeline was reading the same table
   * @param decided the newest deploy, rollback or deletion that the copy shows
   * @param asked what people had asked for by the copy, unless a later job shows it to be out of
   *     date
   */
  public record Past(
      long sequence,
      List<Gap> openGaps,
      boolean widened,
      Optional<LastJob> lastJob,
      Optional<Position> position,
      Stamp decided,
      Optional<DesiredState> asked) {
    public static final Past NONE = of(0, List.of(), Stamp.NEVER);

    public static Past of(long sequence, List<Gap> openGaps, Stamp decided) {
      return new Past(
          sequence, openGaps, false, Optional.empty(), Optional.empty(), decided, Optional.empty());
    }
  }

  /**
   * @param position everything before it has been delivered, or announced as a gap
   * @param version the one that it runs, if that is known, and known to be good
   */
  public record LastJob(
      Job job,
      String streamName,
      Position position,
      Optional<Checkpoint> checkpoint,
      Optional<Version> version) {}

  public static Findings of(List<Problem> problems, Optional<TemplateSpec> template) {
    return new Findings(
        problems, template, Optional.empty(), Optional.empty(), Past.NONE, Optional.empty());
  }
}
