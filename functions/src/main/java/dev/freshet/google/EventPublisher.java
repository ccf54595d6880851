package dev.freshet.google;

import dev.freshet.input.Json;
import dev.freshet.input.Text;
import dev.freshet.loop.Log;
import dev.freshet.state.Announcer;
import dev.freshet.state.Event;
import dev.freshet.state.EventType;
import java.util.List;
import java.util.Map;

/** Writes each event to the log and to the events topic, with attributes to filter on. */
final class EventPublisher implements Announcer {
  private final Topic topic;
  private final Log log;

  EventPublisher(Topic topic, Log log) {
    this.topic = topic;
    this.log = log;
  }

  @Override
  public void publish(List<Event> events) {
    for (Event event : events) {
      log.write(severity(event.type()), event.reason(), Json.tree(event).getAsJsonObject().asMap());
    }
    topic.send(events.stream().map(event -> Topic.message(event, attributes(event))).toList());
  }

  private static Map<String, String> attributes(Event event) {
    String type = Text.of(event.type());
    return event.pipeline().isEmpty()
        ? Map.of("type", type)
        : Map.of("type", type, "pipeline", event.pipeline());
  }

  private static Log.Severity severity(EventType type) {
    return switch (type) {
      case ESCALATED, GAP -> Log.Severity.ERROR;
      case REJECTED, LAUNCH_FAILED, FAILED, ROLLING_BACK, RETENTION_RISK, BACKFILL_STOPPED ->
          Log.Severity.WARNING;
      default -> Log.Severity.NOTICE;
    };
  }
}
