package dev.freshet.pipeline;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.pipeline.rows.WorkerClock;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.pipeline.template.Parameters;
import dev.freshet.pipeline.template.Shape;
import dev.freshet.pipeline.template.Sinks;
import dev.freshet.pipeline.template.UnusedOptions;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO.ReadChangeStream;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.options.StreamingOptions;

/**
 * Streams a table's changes to a sink, scans its rows into one, sends one its dead letters again,
 * or compares one with the table. Step names are fixed: job replacement matches on them.
 */
public final class ChangeStreamTemplate {
  private ChangeStreamTemplate() {}

  public static void main(String[] args) {
    // The launcher waits for main to return, so main must not wait for the job.
    build(parse(args), UnaryOperator.identity()).run();
  }

  /** Reads {@code --name=value} arguments, refusing unknown and missing ones. */
  public static ChangeStreamOptions parse(String... args) {
    String[] given = Stream.of(args).filter(arg -> !isBlank(arg)).toArray(String[]::new);
    return PipelineOptionsFactory.fromArgs(given).withValidation().as(ChangeStreamOptions.class);
  }

  /**
   * Google's commands leave a parameter blank to mean its default. A blank file prefix means none.
   */
  private static boolean isBlank(String arg) {
    return arg.matches("--\\w+=\\s*") && !arg.startsWith("--outputFilenamePrefix=");
  }

  /** Builds the template's pipeline, letting the caller adjust the configured connector. */
  public static Pipeline build(
      ChangeStreamOptions options, UnaryOperator<ReadChangeStream> adjustSource) {
    return build(options, adjustSource, WorkerClock.SYSTEM);
  }

  /** The same with another clock for the versions of rows. */
  public static Pipeline build(
      ChangeStreamOptions options,
      UnaryOperator<ReadChangeStream> adjustSource,
      WorkerClock clock) {
    Shape shape = new Shapes(options).read();
    ChangeSink sink = Sinks.of(options, shape);
    Parameters.ignore(
        UnusedOptions.class,
        options,
        "Freshet retries a passing failure in place, without limit. mode=replay sends dead letters"
            + " again.");
    checkArgument(
        Source.charset(options).equals(UTF_8) || !sink.format().writesText(),
        "bigtableChangeStreamCharset must be UTF-8 for a format that writes text. Write bytes or"
            + " base64, and decode them in the consumer.");
    String mode = options.getMode();
    checkArgument(
        mode.equals("backfill")
            || (options.getBackfillId()
                    + options.getBackfillAsOf()
                    + options.getBackfillGapId()
                    + (shape.rows() ? "" : options.getBackfillAppProfile()))
                .isEmpty(),
        "The backfill parameters need mode=backfill.");
    checkArgument(
        mode.equals("replay") || options.getReplayList().isEmpty(),
        "replayList needs mode=replay.");
    checkArgument(
        mode.equals("verify")
            || (!options.getVerifyRepair()
                && (options.getVerifySince() + options.getVerifyReport()).isEmpty()),
        "The verify parameters need mode=verify.");
    Modes modes = new Modes(options, shape, sink, clock);
    Consumer<Pipeline> steps =
        switch (mode) {
          case "stream" -> modes.stream(adjustSource);
          case "backfill" -> modes.backfill();
          case "replay" -> modes.replay();
          case "verify" -> modes.verify();
          default ->
              throw new IllegalArgumentException(
                  "mode must be stream, backfill, replay or verify, not " + mode + ".");
        };
    options.as(StreamingOptions.class).setStreaming(mode.equals("stream"));
    Pipeline pipeline = Pipeline.create(options);
    steps.accept(pipeline);
    return pipeline;
  }
}
