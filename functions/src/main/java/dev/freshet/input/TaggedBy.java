package dev.freshet.input;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the JSON field that tells a sealed interface's records apart. It holds the record's name in
 * lower case, less the interface's: {@code pubsub} for a {@code PubSubSink}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface TaggedBy {
  String value();
}
