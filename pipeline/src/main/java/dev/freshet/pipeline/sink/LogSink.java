package dev.freshet.pipeline.sink;

import dev.freshet.columns.Columns;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.format.Format;
import dev.freshet.pipeline.format.Formats;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/** Writes each change, cell values included, to the worker's log. */
public final class LogSink extends ChangeSink {
  private static final long serialVersionUID = 1L;

  private final Format format;

  public LogSink(Columns columns) {
    super("Log");
    this.format = Formats.freshet(columns);
  }

  @Override
  public Format format() {
    return format;
  }

  @Override
  public PCollection<Void> expand(PCollection<Change> changes) {
    return changes.apply("Write", ParDo.of(new LogFn(format)));
  }
}
