package dev.freshet.sandbox;

import com.google.common.io.Closer;
import dev.freshet.sandbox.bigquery.BigQueryFront;
import dev.freshet.sandbox.bigtable.Bigtable;
import dev.freshet.sandbox.bigtable.front.BigtableFront;
import dev.freshet.sandbox.functions.Functions;
import dev.freshet.sandbox.jobs.jvm.JvmJobs;
import dev.freshet.sandbox.rpc.Refusals;
import dev.freshet.sandbox.transport.CallLog;
import dev.freshet.sandbox.transport.RestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The demo project on loopback and the wall clock, with the real functions and the real pipeline.
 */
public final class Sandbox implements AutoCloseable {
  /** The callers in the {@linkplain #calls call log}. */
  public static final String USER = "user";

  public static final String FUNCTIONS = "functions";
  public static final String WORKERS = "workers";

  private static final System.Logger LOG = System.getLogger(Sandbox.class.getName());
  private static final long ADVANCE_MILLIS = 200;

  private final Closer resources;
  private final CallLog calls = new CallLog();
  private final Refusals functionRefusals = new Refusals();
  private final SandboxDirectory directory;
  private final BigtableFront front;
  private final Services services;
  private final JvmJobs jobs;
  private final Functions functions;
  private final Map<String, String> environment;

  /** Returns once the functions are serving and {@code DIR/env} is written. */
  public static Sandbox start(SandboxSettings settings) throws IOException, InterruptedException {
    return start(settings, sandbox -> {});
  }

  /** The same, with a last step before {@code DIR/env} tells scripts that the sandbox is ready. */
  public static Sandbox start(SandboxSettings settings, Consumer<Sandbox> prepare)
      throws IOException, InterruptedException {
    for (Path file :
        List.of(
            settings.functionJar(),
            settings.invokerJar(),
            settings.jobJar(),
            settings.templateMetadata())) {
      if (!Files.isRegularFile(file)) {
        throw new NoSuchFileException(
            file.toString(), null, "The sandbox needs this file; build the project first");
      }
    }
    Closer resources = Closer.create();
    try {
      Sandbox sandbox = new Sandbox(settings, resources);
      prepare.accept(sandbox);
      sandbox.directory.writeEnvironment(sandbox.environment);
      return sandbox;
    } catch (IOException | InterruptedException | RuntimeException e) {
      try (resources) {
        throw e;
      }
    }
  }

  private Sandbox(SandboxSettings settings, Closer resources)
      throws IOException, InterruptedException {
    this.resources = resources;
    Path dir = settings.dir().toAbsolutePath();
    InstantSource clock = InstantSource.system();
    directory = resources.register(new SandboxDirectory(dir));
    front = BigtableFront.start(clock, dir);
    resources.register(front::close);

    // Jobs need Pub/Sub's address, which exists only once the services, Dataflow among them, do.
    CompletableFuture<JvmJobs> runner = new CompletableFuture<>();
    services =
        Services.create(
            clock,
            settings.cloud(),
            Files.readString(settings.templateMetadata()),
            launch -> runner.join().start(launch));
    BigQueryFront bigQuery =
        resources.register(new BigQueryFront(services.bigQuery(), clock, calls.of(WORKERS), dir));
    jobs =
        new JvmJobs(
            front,
            calls.of(WORKERS),
            settings.jobJar(),
            dir,
            resources.register(new Endpoints(services, calls.of(WORKERS))).environment());
    jobs.use(bigQuery);
    resources.register(jobs::close);
    runner.complete(jobs);

    functions =
        new Functions(
            settings.invokerJar(),
            settings.functionJar(),
            listen(calls.of(FUNCTIONS).refusing(functionRefusals), settings),
            dir);
    resources.register(functions::close);
    DemoTables.create(front.bigtable());
    environment = listen(calls.of(USER), settings);
    functions.serve(services.pubSub(), settings.cloud().push().ackDeadline());
    startClock();
  }

  /** Every service but Bigtable. */
  public Services services() {
    return services;
  }

  public Bigtable bigtable() {
    return front.bigtable();
  }

  public JvmJobs jobs() {
    return jobs;
  }

  public Functions functions() {
    return functions;
  }

  /** Of the functions' calls alone, by names such as {@code dataflow/jobs.update}. */
  public Refusals functionRefusals() {
    return functionRefusals;
  }

  /** The variables in {@code DIR/env}. */
  public Map<String, String> environment() {
    return environment;
  }

  public List<CallLog.Call> calls() {
    return calls.calls();
  }

  /** Opens a caller's own ports, and gives the variables that lead to them. */
  private Map<String, String> listen(CallLog.Recorder caller, SandboxSettings settings)
      throws IOException {
    Map<String, String> variables = new HashMap<>(settings.operatorEnvironment());
    variables.putAll(resources.register(new Endpoints(services, caller)).environment());
    variables.put("BIGTABLE_EMULATOR_HOST", front.listen(caller).address());
    RestServer tables = front.listenForRest(caller);
    resources.register(tables::close);
    variables.put("CLOUDSDK_API_ENDPOINT_OVERRIDES_BIGTABLEADMIN", tables.url() + "/");
    return Map.copyOf(variables);
  }

  private void startClock() {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    var advancing =
        timer.scheduleWithFixedDelay(this::advance, 0, ADVANCE_MILLIS, TimeUnit.MILLISECONDS);
    resources.register(
        () -> {
          advancing.cancel(false);
          // Waits for a step in progress, which could otherwise start a job after the jobs are
          // closed.
          CompletableFuture.runAsync(timer::shutdown, timer).join();
        });
  }

  private void advance() {
    try {
      services.advance();
      front.bigtable().collectGarbageIfDue();
    } catch (RuntimeException e) {
      // An exception would end the schedule, and time would stand still with no sign of why.
      LOG.log(System.Logger.Level.ERROR, "The sandbox could not advance", e);
    }
  }

  /** Ends every process that the sandbox started, and removes {@code DIR/env}. */
  @Override
  public synchronized void close() throws IOException {
    resources.close();
  }
}
