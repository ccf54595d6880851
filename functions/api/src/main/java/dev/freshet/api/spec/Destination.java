package dev.freshet.api.spec;

import java.util.List;
import java.util.stream.Stream;

/**
 * The resource that a sink writes to.
 *
 * @param name its full name
 */
public record Destination(Kind kind, String name) {
  public enum Kind {
    TOPIC,
    DATASET,
    FOLDER,
    KAFKA
  }

  public static Destination topic(String project, String topic) {
    return new Destination(Kind.TOPIC, "projects/" + project + "/topics/" + topic);
  }

  public static Destination dataset(String project, String dataset) {
    return new Destination(Kind.DATASET, "projects/" + project + "/datasets/" + dataset);
  }

  public static Destination folder(String path) {
    return new Destination(Kind.FOLDER, path);
  }

  public static Destination kafka(List<String> brokers, String topic) {
    // A template's parameters are not checked, and a slash would pass a broker off as part of a
    // topic.
    String hosts = String.join(",", brokers).replace("/", "%2F");
    return new Destination(Kind.KAFKA, "kafka://" + hosts + "/" + topic);
  }

  /**
   * What the deployment's allow-list must have: the name or, for Kafka, the topic on each broker.
   */
  public List<String> entries() {
    String[] parts = name.split("/", 4);
    return kind == Kind.KAFKA
        ? Stream.of(parts[2].split(","))
            .map(broker -> "kafka://" + broker + "/" + parts[3])
            .toList()
        : List.of(name);
  }
}
