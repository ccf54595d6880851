package dev.freshet.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.freshet.google.GaugeWriter;
import dev.freshet.google.GoogleCloud;
import dev.freshet.google.Rehearsal;
import dev.freshet.input.Json;
import dev.freshet.loop.Log;
import dev.freshet.loop.Operator;
import dev.freshet.state.RecordFormat;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What one function instance keeps between invocations. */
final class Host {
  static final Log LOG = Host::log;

  private static final Supplier<GoogleCloud> GOOGLE =
      Suppliers.memoize(() -> GoogleCloud.from(System.getenv()));
  private static final Supplier<Operator> OPERATOR =
      Suppliers.memoize(() -> google().operator(LOG, InstantSource.system()));
  private static final Supplier<GaugeWriter> GAUGES = Suppliers.memoize(() -> google().gauges(LOG));

  private Host() {}

  /**
   * Most of a cold start is the loading of classes. This does it on other threads, while the
   * invoker starts its server and the first invocation waits for its first replies.
   */
  static void warmUp(Runnable own) {
    inBackground(
        () -> {
          google().connect();
          own.run();
        });
    inBackground(
        () -> {
          Rehearsal.rows();
          Rehearsal.tables();
        });
    inBackground(
        () -> {
          RecordFormat.prepare();
          Rehearsal.jobs(google().clients());
        });
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "warm-up");
    thread.setDaemon(true);
    // The invocation that needs the same thing fails in the same way, and says so.
    thread.setUncaughtExceptionHandler((unused, failure) -> {});
    thread.start();
  }

  static GoogleCloud google() {
    return GOOGLE.get();
  }

  static Operator operator() {
    return OPERATOR.get();
  }

  static GaugeWriter gauges() {
    return GAUGES.get();
  }

  /** Cloud Logging reads each line of JSON on standard output as one structured entry. */
  private static void log(Log.Severity severity, String message, Map<String, ?> fields) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("severity", severity.name());
    entry.put("message", message);
    entry.putAll(fields);
    System.out.writeBytes((Json.write(entry) + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
