package dev.freshet.function;

import dev.freshet.google.Rehearsal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;

/** Looks at the pipeline that a Monitoring alert, or a job status event, is about. */
public final class AlertFunction extends PushFunction {
  public AlertFunction() {
    super(
        () -> {
          Rehearsal.metrics();
          Rehearsal.events();
        });
  }

  @Override
  void receive(InputStream body) throws IOException {
    // An event from Eventarc's Dataflow source is not wrapped in a message.
    byte[] head = body.readNBytes(Envelope.MOST_KEPT);
    Host.operator()
        .onAlert(
            Envelope.message(new SequenceInputStream(new ByteArrayInputStream(head), body))
                .map(message -> message.data().toByteArray())
                .orElse(head));
  }
}
