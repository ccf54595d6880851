package dev.freshet.sandbox.job;

import static dev.freshet.sandbox.bigtable.Shop.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.ColumnName;
import dev.freshet.columns.Columns;
import dev.freshet.columns.Selection;
import dev.freshet.pipeline.backfill.Backfill;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeCoder;
import dev.freshet.pipeline.change.ChangeEntry;
import dev.freshet.pipeline.change.ChangeFilter;
import dev.freshet.pipeline.change.ColumnHashes;
import dev.freshet.pipeline.change.Snapshot;
import dev.freshet.pipeline.deadletter.DeadLetters;
import dev.freshet.pipeline.deadletter.ReadDeadLetters;
import dev.freshet.pipeline.format.Formats;
import dev.freshet.pipeline.rows.RowReader;
import dev.freshet.pipeline.secret.Secret;
import dev.freshet.pipeline.sink.storage.FileLayout;
import dev.freshet.pipeline.sink.storage.StorageSink;
import dev.freshet.sandbox.bigtable.Mutations;
import dev.freshet.sandbox.bigtable.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.PCollection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An allow-list and hashes hold on every path from the table to a sink. */
class PrivacyTest {
  private static final String KEY = "a key of at least sixteen bytes";
  private static final String EMAIL = "someone@example.com";

  private static Workbench bench;

  private final Secret key = bench.secret("key", KEY);
  private final ChangeFilter filter = filter(key, "d:email");
  private final Change change =
      Samples.change(
          cell("d", "email", EMAIL),
          cell("d", "name", "plain"),
          cell("d", "ssn", "unlisted"),
          cell("private", "x", "unlisted"));

  @TempDir Path dir;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    bench = new Workbench(InstantSource.system(), dir);
  }

  @AfterAll
  static void stop() throws IOException {
    bench.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aScanSendsOnlyWhatIsListedAndTheHashIsHmacSha256(boolean rows) throws Exception {
    TableName table = bench.newTable();
    bench
        .front
        .bigtable()
        .rows(table, "default")
        .mutate(
            bytes("row"),
            change.entries().stream()
                .map(
                    cell ->
                        Mutations.set(cell.family(), cell.qualifier().toStringUtf8(), cell.value()))
                .toList());
    bench
        .front
        .bigtable()
        .rows(table, "default")
        .mutate(bytes("unlisted"), List.of(Mutations.set("private", "x", bytes("v"))));

    String sent =
        sent(
            pipeline ->
                new Backfill(
                        new RowReader(bench.source(table), Columns.NONE, filter),
                        rows,
                        new Snapshot("shop", "orders", "scan", "", Instant.EPOCH),
                        1_000)
                    .scan(pipeline));

    assertThat(sent)
        .contains(hmac(EMAIL), "plain", key.version())
        .doesNotContain(EMAIL, "unlisted", "ssn", KEY);
  }

  @Test
  void aReplayHashesEachValueOnce() throws Exception {
    DeadLetters letters = new DeadLetters(dir + "/letters");
    letters.add(CoderUtils.clone(ChangeCoder.of(), filter.apply(change)), "refused");
    letters.flush();

    assertThat(replayed(filter)).contains(hmac(EMAIL), "plain");
    assertThat(replayed(filter(key, "d:email", "d:name"))).contains(hmac(EMAIL), hmac("plain"));
    assertThat(replayed(filter(bench.secret("key", KEY + " anew"), "d:email")))
        .as("a hash under the old key")
        .doesNotContain("email");
    assertThat(replayed(filter(key))).as("a hash that is no longer wanted").doesNotContain("email");
  }

  @Test
  void deletesOfListedColumnsPassAndAnAmountOnAHashedColumnDoesNot() {
    List<ChangeEntry> deletes =
        List.of(
            new ChangeEntry(ChangeEntry.Kind.DELETE_FAMILY, "d", null, null, null, null, null),
            new ChangeEntry(
                ChangeEntry.Kind.DELETE_CELLS, "d", bytes("email"), 0L, null, null, null));
    List<ChangeEntry> others =
        List.of(
            new ChangeEntry(
                ChangeEntry.Kind.DELETE_FAMILY, "private", null, null, null, null, null),
            new ChangeEntry(ChangeEntry.Kind.ADD_TO_CELL, "d", bytes("email"), 0L, null, null, 5L));

    assertThat(
            filter
                .apply(
                    change.withEntries(Stream.concat(deletes.stream(), others.stream()).toList()))
                .entries())
        .isEqualTo(deletes);
  }

  @Test
  void aKeyThatIsShortOrCannotBeReadSendsNothing() {
    assertThatThrownBy(() -> filter(bench.secret("short", "1234"), "d:email").apply(change))
        .hasMessageContaining("16 bytes");
    assertThatThrownBy(
            () ->
                filter(new Secret(key.version() + "0", key.emulatorHost()), "d:email")
                    .apply(change))
        .hasMessageContaining("NOT_FOUND");
  }

  private String replayed(ChangeFilter now) throws IOException {
    return sent(pipeline -> pipeline.apply(new ReadDeadLetters(dir + "/letters", "", now)));
  }

  private String sent(Function<Pipeline, PCollection<Change>> source) throws IOException {
    Path out = Files.createTempDirectory(dir, "out");
    bench.run(
        pipeline ->
            source
                .apply(pipeline)
                .apply(
                    new StorageSink(
                        new FileLayout(out.toString(), "", Duration.ofMinutes(1), 100, 1),
                        Formats.freshet(),
                        bench.deadLetters())));
    try (Stream<Path> files = Files.list(out)) {
      return Files.readString(files.findFirst().orElseThrow());
    }
  }

  private static ChangeFilter filter(Secret key, String... hashed) {
    return new ChangeFilter(
        Selection.parse("d:email, d:name", "", ""),
        new ColumnHashes(Stream.of(hashed).map(ColumnName::parse).collect(Collectors.toSet()), key),
        true);
  }

  private static ChangeEntry cell(String family, String column, String value) {
    return ChangeEntry.setCell(family, bytes(column), 0, bytes(value));
  }

  private static String hmac(String value) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(KEY.getBytes(UTF_8), "HmacSHA256"));
    return HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)));
  }
}
