package dev.freshet.sandbox.jobs.memory;

import dev.freshet.sandbox.dataflow.JobLaunch;

/** A modelled job that ends by itself, and so has no drain. */
abstract class ModelledBatch extends ModelledJob {
  ModelledBatch(JobLaunch launch, InMemoryJobs jobs) {
    super(launch, jobs);
  }

  @Override
  public final void drain() {
    throw new IllegalStateException("A batch job cannot be drained");
  }

  @Override
  public final void keepReading() {
    // It never stopped.
  }
}
