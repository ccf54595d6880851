package dev.freshet.google;

import static com.google.cloud.bigtable.data.v2.models.Filters.FILTERS;

import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.Filters;
import com.google.cloud.bigtable.data.v2.models.KeyOffset;
import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Range.ByteStringRange;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.protobuf.ByteString;
import dev.freshet.api.spec.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A few hundred rows, from places all over a table. */
public final class RowSample {
  private static final int ROWS = 300;
  private static final int PLACES = 10;
  private static final int CELLS_IN_A_ROW = 1_000;

  private RowSample() {}

  public static List<Row> of(Clients clients, Source source, Filters.Filter cells) {
    return Calls.call(() -> read(clients.data(source), TableId.of(source.table()), cells));
  }

  private static List<Row> read(BigtableDataClient data, TableId table, Filters.Filter cells) {
    List<ByteString> starts =
        Stream.concat(
                Stream.of(ByteString.EMPTY),
                data.sampleRowKeys(table).stream().map(KeyOffset::getKey))
            .distinct()
            .toList();
    int places = Math.min(PLACES, starts.size());
    List<Row> rows = new ArrayList<>();
    for (int place = 0; place < places; place++) {
      ByteStringRange range =
          ByteStringRange.unbounded().startClosed(starts.get(place * starts.size() / places));
      if (place + 1 < places) {
        range.endOpen(starts.get((place + 1) * starts.size() / places));
      }
      data.readRows(
              Query.create(table)
                  .range(range)
                  .limit((ROWS - rows.size()) / (places - place))
                  .filter(
                      FILTERS
                          .chain()
                          .filter(cells)
                          .filter(FILTERS.limit().cellsPerRow(CELLS_IN_A_ROW))))
          .forEach(rows::add);
    }
    return rows;
  }
}
