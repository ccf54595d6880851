package dev.freshet.function;

import dev.freshet.google.Rehearsal;
import dev.freshet.loop.Log;
import dev.freshet.loop.Practice;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Answers the messages on the request topic. */
public final class RequestFunction extends PushFunction {
  public RequestFunction() {
    super(
        () -> {
          Practice.firstPass();
          Rehearsal.events();
        });
  }

  @Override
  void receive(InputStream body) throws IOException {
    Envelope.message(body)
        .ifPresentOrElse(
            Host.operator()::onRequest,
            () ->
                Host.LOG.write(
                    Log.Severity.WARNING,
                    "Ignored a delivery: it holds no Pub/Sub message.",
                    Map.of()));
  }
}
