package dev.freshet.demo;

import com.google.protobuf.ByteString;
import dev.freshet.cli.sandbox.SinkName;
import dev.freshet.sandbox.bigtable.TableName;
import java.util.Map;
import java.util.Optional;

/** What an incident is narrowed to. */
record Scope(Optional<TableName> table, Optional<ByteString> row, Optional<SinkName> sink) {
  /** Whether a job with these parameters reads the table and writes to the sink. */
  boolean covers(Map<String, String> parameters) {
    return table.stream().allMatch(name -> UserTables.isReadBy(name, parameters))
        && sink.stream().allMatch(name -> UserSinks.isWrittenBy(name, parameters));
  }
}
