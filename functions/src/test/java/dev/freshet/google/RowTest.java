package dev.freshet.google;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.StringValue;
import dev.freshet.cloud.CloudException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The emulator sends each cell whole and takes nothing back, which Bigtable need not do. */
class RowTest {
  @Test
  void rowsComeOutTheSameHoweverTheyAreChunked() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Row> rows = rows(random);

      assertThat(Row.assemble(replies(rows, random).iterator())).as("seed " + seed).isEqualTo(rows);
    }
  }

  @Test
  void aReplyThatEndsInsideARowIsAPassingFailure() {
    List<CellChunk> begun = chunks(rows(new Random(1)).get(0), new Random(1));

    assertThatThrownBy(
            () ->
                Row.assemble(
                    List.of(ReadRowsResponse.newBuilder().addAllChunks(begun).build()).iterator()))
        .isInstanceOfSatisfying(CloudException.class, e -> assertThat(e.isPassing()).isTrue());
  }

  static List<Row> rows(Random random) {
    List<Row> rows = new ArrayList<>();
    for (int row = 0; row < 4; row++) {
      List<Row.Cell> cells = new ArrayList<>();
      for (int cell = random.nextInt(8); cell < 8; cell += 1 + random.nextInt(3)) {
        cells.add(
            new Row.Cell(
                "family" + cell / 4,
                "c".repeat(cell / 2 % 2),
                1000L * (1 - cell % 2),
                copyFromUtf8("é".repeat(random.nextInt(4)))));
      }
      rows.add(new Row(copyFromUtf8("row" + row), cells));
    }
    return rows;
  }

  static List<ReadRowsResponse> replies(List<Row> rows, Random random) {
    List<CellChunk> chunks = new ArrayList<>();
    for (Row row : rows) {
      if (random.nextBoolean()) {
        List<CellChunk> takenBack = chunks(row, random);
        chunks.addAll(takenBack.subList(0, 1 + random.nextInt(takenBack.size())));
        chunks.add(CellChunk.newBuilder().setResetRow(true).build());
      }
      chunks.addAll(chunks(row, random));
      chunks.add(chunks.remove(chunks.size() - 1).toBuilder().setCommitRow(true).build());
    }
    List<ReadRowsResponse> replies = new ArrayList<>();
    for (int from = 0, to; from < chunks.size(); from = to) {
      to = Math.min(chunks.size(), from + random.nextInt(4));
      replies.add(ReadRowsResponse.newBuilder().addAllChunks(chunks.subList(from, to)).build());
    }
    return replies;
  }

  private static List<CellChunk> chunks(Row row, Random random) {
    List<CellChunk> chunks = new ArrayList<>();
    Row.Cell last = null;
    for (Row.Cell cell : row.cells()) {
      CellChunk.Builder chunk = CellChunk.newBuilder().setTimestampMicros(cell.micros());
      if (last == null) {
        chunk.setRowKey(row.key());
      }
      if (last == null || !last.family().equals(cell.family())) {
        chunk.setFamilyName(StringValue.of(cell.family()));
      }
      if (chunk.hasFamilyName() || !last.column().equals(cell.column())) {
        chunk.setQualifier(BytesValue.of(copyFromUtf8(cell.column())));
      }
      ByteString rest = cell.value();
      while (rest.size() > 1 && random.nextBoolean()) {
        chunks.add(chunk.setValue(rest.substring(0, 1)).setValueSize(cell.value().size()).build());
        rest = rest.substring(1);
        chunk = CellChunk.newBuilder();
      }
      chunks.add(chunk.setValue(rest).build());
      last = cell;
    }
    return chunks;
  }
}
