package dev.freshet.pipeline.format;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecord;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecordAdapter.ChangeStreamRecordBuilder;
import com.google.cloud.bigtable.data.v2.models.DefaultChangeStreamRecordAdapter;
import com.google.cloud.bigtable.data.v2.models.Range.TimestampRange;
import com.google.cloud.bigtable.data.v2.models.Value;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.Samples;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.Changes;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChangeJsonTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Instant COMMIT = Instant.parse("2027-01-02T10:00:00.123456Z");
  private static final ChangeFilter EVERYTHING = ChangeFilter.parse("", "");

  private final ChangeStreamRecordBuilder<ChangeStreamRecord> mutation =
      new DefaultChangeStreamRecordAdapter().createChangeStreamRecordBuilder();

  @Test
  void writesEveryKindOfEntryInOneMessage() throws IOException {
    mutation.startUserMutation(copyFromUtf8("row"), "c1", COMMIT, 7);
    setCell("cf", copyFromUtf8("q"), ByteString.EMPTY);
    mutation.deleteCells("cf", copyFromUtf8("q"), TimestampRange.create(1000L, 2000L));
    mutation.deleteCells("cf", copyFromUtf8("q"), TimestampRange.create(1000L, 0L));
    mutation.deleteFamily("old");
    mutation.addToCell(
        "sum",
        Value.rawValue(copyFromUtf8("n")),
        Value.rawTimestamp(0),
        Value.intValue(Long.MIN_VALUE));
    mutation.mergeToCell(
        "sum",
        Value.rawValue(copyFromUtf8("n")),
        Value.rawTimestamp(0),
        Value.rawValue(ByteString.fromHex("ff00")));

    // The id is pinned: consumers drop duplicates by it across upgrades.
    assertThat(finish("token", EVERYTHING))
        .isEqualTo(
            JSON.readTree(
                """
                {"id":"a56ff3ed03b763057af2557fe3d2528e","instance":"shop","table":"orders","rowKey":"row",
                 "commitTime":"2027-01-02T10:00:00.123456Z","type":"user","cluster":"c1","tieBreaker":7,
                 "entries":[
                  {"type":"set-cell","family":"cf","qualifier":"q","timestampMicros":5000,"value":""},
                  {"type":"delete-cells","family":"cf","qualifier":"q","fromMicros":1000,"toMicros":2000},
                  {"type":"delete-cells","family":"cf","qualifier":"q","fromMicros":1000},
                  {"type":"delete-family","family":"old"},
                  {"type":"add-to-cell","family":"sum","qualifier":"n","timestampMicros":0,
                   "intValue":-9223372036854775808,"intValueText":"-9223372036854775808"},
                  {"type":"merge-to-cell","family":"sum","qualifier":"n","timestampMicros":0,
                   "valueBase64":"/wA="}]}
                """));
  }

  @Test
  void marksGarbageCollection() throws IOException {
    mutation.startGcMutation(copyFromUtf8("row"), Instant.EPOCH, 0);
    mutation.deleteFamily("cf");
    JsonNode message = finish("token", EVERYTHING);
    assertThat(message.path("type").asText()).isEqualTo("garbage-collection");
    assertThat(message.path("commitTime").asText()).isEqualTo("1970-01-01T00:00:00.000000Z");
  }

  @Test
  void leavesOutGarbageCollectionOnRequest() throws IOException {
    ChangeFilter filter = new ChangeFilter(EVERYTHING.selection(), EVERYTHING.hashes(), false);
    mutation.startGcMutation(copyFromUtf8("row"), Instant.EPOCH, 0);
    mutation.deleteFamily("cf");
    assertThat(finish("token", filter).path("entries")).isEmpty();
    mutation.startUserMutation(copyFromUtf8("row"), "c1", COMMIT, 0);
    mutation.deleteFamily("cf");
    assertThat(finish("token", filter).path("entries")).hasSize(1);
  }

  @Test
  void anIdIsThatOfWhatIsSentWhateverWasFilteredOut() throws IOException {
    JsonNode filtered =
        cells(
            ChangeFilter.parse("a", "b:x, y,:z,*:w:1"),
            "a/k",
            "b/x",
            "c/x",
            "b/y",
            "c/z",
            "c/w:1",
            "b/k");
    assertThat(filtered).isEqualTo(cells(EVERYTHING, "c/x", "b/k"));
    assertThat(filtered.path("entries")).hasSize(2);
  }

  @Test
  void changesThatDifferInAnyOneThingHaveDifferentIds() throws IOException {
    ByteString q = copyFromUtf8("q");
    Value column = Value.rawValue(q);
    Value time = Value.rawTimestamp(0);
    List<Runnable> entries =
        List.of(
            () -> setCell("cf", q, copyFromUtf8("a")),
            () -> setCell("cf", q, copyFromUtf8("b")),
            () -> setCell("cf", q, ByteString.EMPTY),
            () -> setCell("cf", ByteString.EMPTY, q),
            () -> mutation.addToCell("cf", column, time, Value.intValue(0)),
            () -> mutation.addToCell("cf", column, time, Value.intValue(1)),
            () -> mutation.addToCell("cf", column, time, Value.rawValue(ByteString.EMPTY)),
            () -> mutation.mergeToCell("cf", column, time, Value.rawValue(ByteString.EMPTY)),
            () -> mutation.mergeToCell("cf", column, time, column),
            () -> mutation.deleteCells("cf", q, TimestampRange.create(1000L, 2000L)),
            () -> mutation.deleteCells("cf", q, TimestampRange.create(1000L, 3000L)),
            () -> mutation.deleteCells("cf", q, TimestampRange.create(1000L, 0L)));
    Set<JsonNode> ids = new HashSet<>();
    for (Runnable entry : entries) {
      for (String token : List.of("first read", "second read")) {
        mutation.startUserMutation(copyFromUtf8("row"), "c1", COMMIT, 0);
        entry.run();
        ids.add(finish(token, EVERYTHING).path("id"));
      }
    }
    assertThat(ids).hasSameSizeAs(entries);
  }

  @Test
  void aNumberThatADoubleWouldRoundIsGivenAsTextToo() throws IOException {
    long inexact = 9_007_199_254_740_993L;
    mutation.startUserMutation(copyFromUtf8("row"), "c1", COMMIT, 0);
    mutation.addToCell(
        "sum",
        Value.rawValue(copyFromUtf8("n")),
        Value.rawTimestamp(inexact),
        Value.intValue(inexact));
    mutation.deleteCells("cf", copyFromUtf8("q"), TimestampRange.create(inexact, inexact));
    JsonNode message = finish("token", EVERYTHING);
    for (String name : List.of("intValue", "timestampMicros", "fromMicros", "toMicros")) {
      assertThat(message.findValue(name).longValue()).isEqualTo(inexact);
      assertThat(message.findPath(name + "Text").textValue()).isEqualTo("9007199254740993");
    }
  }

  @Test
  void anyBytesComeBackUnalteredUnderDistinctIds() throws IOException {
    Random random = new Random(1);
    Set<List<ByteString>> cells = new HashSet<>();
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < 2_000; i++) {
      ByteString key = anyBytes(random);
      ByteString qualifier = anyBytes(random);
      ByteString value = anyBytes(random);
      mutation.startUserMutation(key, "c1", COMMIT, 0);
      setCell("cf", qualifier, value);
      JsonNode message = finish("token", EVERYTHING);
      assertThat(read(message, "rowKey")).isEqualTo(key);
      assertThat(read(message.at("/entries/0"), "qualifier")).isEqualTo(qualifier);
      assertThat(read(message.at("/entries/0"), "value")).isEqualTo(value);
      cells.add(List.of(key, qualifier, value));
      ids.add(message.path("id").asText());
    }
    assertThat(ids).hasSameSizeAs(cells);
  }

  private JsonNode cells(ChangeFilter filter, String... columns) throws IOException {
    mutation.startUserMutation(copyFromUtf8("row"), "c1", COMMIT, 0);
    for (String column : columns) {
      setCell(column.substring(0, 1), copyFromUtf8(column.substring(2)), copyFromUtf8(column));
    }
    return finish("token", filter);
  }

  private static ByteString anyBytes(Random random) {
    int length = random.nextInt(20) == 0 ? 9_000 : random.nextInt(12);
    if (random.nextBoolean()) {
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      return ByteString.copyFrom(bytes);
    }
    int[] codePoints = random.ints(length, 0, random.nextBoolean() ? 0x80 : 0x110000).toArray();
    return copyFromUtf8(new String(codePoints, 0, length));
  }

  private static ByteString read(JsonNode object, String name) {
    assertThat(object.has(name)).isNotEqualTo(object.has(name + "Base64"));
    return object.has(name)
        ? copyFromUtf8(object.get(name).asText())
        : ByteString.copyFrom(Base64.getDecoder().decode(object.get(name + "Base64").asText()));
  }

  private void setCell(String family, ByteString qualifier, ByteString value) {
    mutation.startCell(family, qualifier, 5000);
    mutation.cellValue(value);
    mutation.finishCell();
  }

  private JsonNode finish(String token, ChangeFilter filter) throws IOException {
    var finished = (ChangeStreamMutation) mutation.finishChangeStreamMutation(token, COMMIT);
    mutation.reset();
    return JSON.readTree(
        Samples.encode(Formats.freshet(), Changes.of("shop", "orders", finished, filter))
            .records()
            .get(0));
  }
}
