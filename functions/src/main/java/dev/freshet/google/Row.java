package dev.freshet.google;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.protobuf.ByteString;
import dev.freshet.cloud.CloudException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** A row of a Bigtable table. Within a column, the newest cell comes first. */
record Row(ByteString key, List<Cell> cells) {
  record Cell(String family, String column, long micros, ByteString value) {}

  Optional<Cell> first(String family) {
    return cells.stream().filter(cell -> cell.family().equals(family)).findFirst();
  }

  /** Empty if there is no such cell. */
  String text(String family, String column) {
    for (Cell cell : cells) {
      if (cell.family().equals(family) && cell.column().equals(column)) {
        return cell.value().toStringUtf8();
      }
    }
    return "";
  }

  /**
   * Joins the chunks of a reply. A chunk leaves out what it shares with the one before, a value may
   * span several, and the server may take back a row until it has committed it.
   */
  static List<Row> assemble(Iterator<ReadRowsResponse> replies) {
    List<Row> rows = new ArrayList<>();
    List<Cell> cells = new ArrayList<>();
    ByteString key = ByteString.EMPTY;
    boolean valueGoesOn = false;
    while (replies.hasNext()) {
      for (ReadRowsResponse.CellChunk chunk : replies.next().getChunksList()) {
        key = chunk.getRowKey().isEmpty() ? key : chunk.getRowKey();
        if (chunk.getResetRow()) {
          cells.clear();
        } else if (valueGoesOn) {
          Cell begun = cells.remove(cells.size() - 1);
          cells.add(
              new Cell(
                  begun.family(),
                  begun.column(),
                  begun.micros(),
                  begun.value().concat(chunk.getValue())));
        } else {
          cells.add(begin(chunk, cells));
        }
        valueGoesOn = chunk.getValueSize() > 0;
        if (chunk.getCommitRow()) {
          rows.add(new Row(key, List.copyOf(cells)));
          cells.clear();
        }
      }
    }
    if (!cells.isEmpty()) {
      throw new CloudException(
          CloudException.Status.UNAVAILABLE, "Bigtable's reply ended inside a row", null);
    }
    return rows;
  }

  private static Cell begin(ReadRowsResponse.CellChunk chunk, List<Cell> earlier) {
    int last = earlier.size() - 1;
    return new Cell(
        chunk.hasFamilyName() ? chunk.getFamilyName().getValue() : earlier.get(last).family(),
        chunk.hasQualifier()
            ? chunk.getQualifier().getValue().toStringUtf8()
            : earlier.get(last).column(),
        chunk.getTimestampMicros(),
        chunk.getValue());
  }
}
