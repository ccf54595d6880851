package dev.freshet.sandbox.jobs.jvm;

import dev.freshet.sandbox.bigquery.BigQueryFront;
import dev.freshet.sandbox.bigtable.front.BigtableFront;
import dev.freshet.sandbox.dataflow.Execution;
import dev.freshet.sandbox.dataflow.JobLaunch;
import dev.freshet.sandbox.dataflow.JobRunner;
import dev.freshet.sandbox.jobs.ReaderFailure;
import dev.freshet.sandbox.transport.CallLog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Runs each job as {@code freshet-sandbox-job.jar}: the shipped pipeline and Beam's connector on
 * the DirectRunner.
 *
 * <pre>{@code
 * var jobs = new JvmJobs(front, workers, home.resolve(JvmJobs.JAR), dir, environment);
 * jobs.setReaderFailure(ReaderFailure.FAIL_JOB);
 * }</pre>
 *
 * <p>A job logs to {@code DIR/logs/job-ID.log}. There are no threads here: a job that has drained
 * or failed is ended by the next call of its {@link Execution#progress}.
 */
public final class JvmJobs implements JobRunner, AutoCloseable {
  /** Where the build leaves the job's jar, from the project's root. */
  public static final String JAR = "sandbox/job/target/freshet-sandbox-job.jar";

  final BigtableFront front;
  final CallLog.Recorder workers;
  final Path jar;
  final Path dir;
  final Map<String, String> environment;
  private final List<JvmJob> jobs = new CopyOnWriteArrayList<>();
  volatile Optional<BigQueryFront> bigQuery = Optional.empty();
  final List<Bottleneck> bottlenecks = new CopyOnWriteArrayList<>();
  volatile ReaderFailure readerFailure = ReaderFailure.KEEP_RUNNING;

  /** The environment tells each job where its sink is. */
  public JvmJobs(
      BigtableFront front,
      CallLog.Recorder workers,
      Path jar,
      Path dir,
      Map<String, String> environment) {
    this.front = front;
    this.workers = workers;
    this.jar = jar;
    this.dir = dir;
    this.environment = Map.copyOf(environment);
  }

  /** Sends the jobs that start from now on to this BigQuery. */
  public void use(BigQueryFront front) {
    bigQuery = Optional.of(front);
  }

  /**
   * Chooses what a reader's exception does from now on, to running jobs too. At first it is
   * KEEP_RUNNING.
   */
  public void setReaderFailure(ReaderFailure outcome) {
    readerFailure = outcome;
  }

  /** Holds jobs back, running ones too, until the result is run. */
  public Runnable limit(Bottleneck bottleneck) {
    bottlenecks.add(bottleneck);
    return () -> bottlenecks.remove(bottleneck);
  }

  @Override
  public Execution start(JobLaunch launch) {
    var job = new JvmJob(this, launch);
    jobs.add(job);
    return job;
  }

  /** Kills every job, and waits until its JVM is gone. */
  @Override
  public void close() {
    jobs.forEach(JvmJob::close);
  }
}
