package dev.freshet.sandbox.job;

import dev.freshet.pipeline.ChangeStreamOptions;
import dev.freshet.pipeline.ChangeStreamTemplate;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.extensions.gcp.options.GcpOptions;
import org.apache.beam.sdk.extensions.gcp.options.GcsOptions;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryOptions;
import org.apache.beam.sdk.options.StreamingOptions;

/**
 * Runs the template until it ends or the sandbox kills it.
 *
 * <p>Arguments: the folder for {@link StatusFiles}, Bigtable's host and port, the project, {@code
 * run} or else {@code build} to stop at the graph, and then the template's {@code --name=value}
 * parameters.
 */
public final class SandboxJob {
  // Each partition's reader blocks a thread, and the sink needs some too.
  private static final int THREADS = 32;

  private SandboxJob() {}

  public static void main(String[] args) {
    var reports = new StatusFiles(Path.of(args[0]));
    int status = 1;
    try {
      run(
          options(args[2], args[0], Arrays.copyOfRange(args, 4, args.length)),
          new LoopbackClients(args[1]),
          reports,
          args[3].equals("build"));
      status = 0;
    } catch (RuntimeException e) {
      reports.error(e);
    } finally {
      // The connector never closes its clients, whose threads would keep the JVM alive.
      System.exit(status);
    }
  }

  private static void run(
      ChangeStreamOptions options,
      LoopbackClients clients,
      StatusFiles reports,
      boolean graphOnly) {
    Pipeline pipeline = ChangeStreamTemplate.build(options, clients::applyTo, new SkewedClock());
    reports.steps(BeamInternals.steps(pipeline).stream().map(step -> step.getFullName()).toList());
    if (graphOnly) {
      return;
    }

    // A batch job does not retry for ever: an exception fails it.
    HeldRecords held = new HeldRecords(Optional::empty);
    if (options.as(StreamingOptions.class).isStreaming()) {
      Optional<BundleRetries> retries = RetryingSink.install(pipeline, reports);
      held = new HeldRecords(() -> retries.flatMap(BundleRetries::waitingSince));
      RetryingActions.install(pipeline, reports, held);
      BufferedChanges.install(pipeline);
    }
    PipelineResult result = pipeline.run();
    reports.status(Instant.now(), Optional.empty());
    reports.countersOf(result);
    PacedDriver.install(result, reports, held);
    result.waitUntilFinish();
  }

  private static ChangeStreamOptions options(String project, String dir, String[] parameters) {
    ChangeStreamOptions options = ChangeStreamTemplate.parse(parameters);
    if (!options.getBigQueryDataset().isEmpty()
        && options.as(BigQueryOptions.class).getBigQueryEndpoint() == null) {
      throw new IllegalArgumentException("The bigquery sink needs the sandbox's bigQueryEndpoint.");
    }
    options.setRunner(DirectRunner.class);
    options.setTempLocation(dir);
    String storage = System.getenv("STORAGE_EMULATOR_HOST");
    if (storage != null) {
      options.as(GcsOptions.class).setGcsEndpoint(storage + "/storage/v1/");
      options.as(GcsOptions.class).setGcsUploadBufferSizeBytes(1 << 20);
    } else if (Arrays.stream(parameters).anyMatch(parameter -> parameter.contains("=gs://"))) {
      throw new IllegalArgumentException("A gs:// path needs STORAGE_EMULATOR_HOST.");
    }
    GcpOptions gcp = options.as(GcpOptions.class);
    gcp.setProject(project);
    gcp.setCredentialFactoryClass(NoopCredentialFactory.class);
    DirectOptions direct = options.as(DirectOptions.class);
    direct.setBlockOnRun(false);
    direct.setEnforceEncodability(false);
    direct.setEnforceImmutability(false);
    direct.setTargetParallelism(THREADS);
    return options;
  }
}
