package dev.freshet.pipeline.sink.kafka;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Finds a limit that workers may not read, by halving the guess each time a record is refused. */
public final class Refusals implements ProducerInterceptor<byte[], byte[]> {
  private static final Map<String, Integer> CEILINGS = new ConcurrentHashMap<>();

  private int limit;

  /** The most that this worker should try to send to a topic. */
  static int ceilingOf(String topic) {
    return CEILINGS.getOrDefault(topic, Integer.MAX_VALUE);
  }

  @Override
  public void configure(Map<String, ?> settings) {
    limit = Integer.parseInt(String.valueOf(settings.get(ProducerConfig.MAX_REQUEST_SIZE_CONFIG)));
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata record, @Nullable Exception failure) {
    if (failure instanceof RecordTooLargeException) {
      CEILINGS.merge(record.topic(), Math.max(KafkaTopic.SAFE_BATCH * 2, limit / 2), Math::min);
    }
  }

  @Override
  public void close() {}
}
