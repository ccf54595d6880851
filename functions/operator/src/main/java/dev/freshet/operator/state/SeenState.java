package dev.freshet.operator.state;

import dev.freshet.operator.cloud.Job;
import dev.freshet.operator.cloud.JobState;
import java.time.Instant;

/** A batch job's state, when it was last read. */
public record SeenState(JobState state, Instant since) {
  static SeenState of(Job job) {
    return new SeenState(job.state(), job.stateSince());
  }
}
