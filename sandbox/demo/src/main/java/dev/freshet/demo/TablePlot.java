package dev.freshet.demo;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.freshet.api.event.Event;
import dev.freshet.api.event.EventType;
import dev.freshet.sandbox.DemoTables;
import dev.freshet.sandbox.bigtable.Row;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.Audit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The demo into a typed BigQuery copy, which ends with a verification. */
final class TablePlot implements Plot {
  private static final String COPY = DemoProject.DATASET + "/tables/orders";
  private static final List<String> COLUMNS = List.of("number", "status", "total");

  /**
   * The writer leaves these alone, so only the healing of the gap can remove them from the copy.
   */
  private static final List<String> OLD_ORDERS =
      IntStream.range(900, 917).mapToObj(number -> "order#" + number).toList();

  /**
   * @param differingRows counted here, row by row, and not taken from {@code verify}
   */
  private record Figures(
      int rows, int differingRows, long deletedInGap, Map<String, Object> verify) {}

  private final AuditedSandbox audited;
  private final Consumer<String> narrate;
  private long deletedInGap;

  TablePlot(AuditedSandbox audited, Consumer<String> narrate) {
    this.audited = audited;
    this.narrate = narrate;
    audited.writer().place(OLD_ORDERS);
  }

  @Override
  public String sink() {
    return """
    sink: {type: bigquery, dataset: shop, table: orders, shape: rows}
    columns:
      number: {key: 1, delimiter: '#'}
      status: {cell: 'cf:status'}
      total: {cell: 'cf:total', type: int64}
    """;
  }

  @Override
  public String awaitDelivery() throws InterruptedException {
    audited.await(EventType.BACKFILLED);
    return "A scan has filled the typed table, with rows such as: "
        + Objects.requireNonNull(copy().get(OLD_ORDERS.get(0)));
  }

  @Override
  public void outageBegan() {
    audited.writer().delete(OLD_ORDERS);
  }

  @Override
  public void restarted() {
    deletedInGap = OLD_ORDERS.stream().filter(copy()::containsKey).count();
    narrate.accept(
        "   The copy still has %d orders that were deleted during the gap."
            .formatted(deletedInGap));
  }

  @Override
  public Ending end(List<Audit.Claim> gaps) throws InterruptedException {
    narrate.accept("\n6. The writer stops, and verify compares the copy with the table.");
    audited.writer().close();
    audited.settles(() -> differingRows() == 0);
    audited.google().requests().publish(Map.of("action", "verify", "name", "orders"));
    Event verified = audited.await(EventType.VERIFIED);
    int differing = differingRows();
    int rows = table().size();
    boolean passed =
        differing == 0
            && verified.details().get("matching") instanceof Number matching
            && matching.intValue() == rows
            && Stream.of("missing", "extra", "different")
                .map(verified.details()::get)
                .allMatch(count -> count instanceof Number number && number.intValue() == 0);
    return new Ending(
        passed,
        new Figures(rows, differing, deletedInGap, verified.details()),
        """
           rows:               %d
           deleted in the gap: %d
           differing rows:     %d
        The check %s\
        """
            .formatted(
                rows,
                deletedInGap,
                differing,
                passed ? "passed." : "FAILED. " + verified.reason()));
  }

  private int differingRows() {
    MapDifference<String, Map<String, Object>> difference = Maps.difference(table(), copy());
    return difference.entriesOnlyOnLeft().size()
        + difference.entriesOnlyOnRight().size()
        + difference.entriesDiffering().size();
  }

  private Map<String, Map<String, Object>> table() {
    Map<String, Map<String, Object>> rows = new HashMap<>();
    for (Row row :
        audited.sandbox().bigtable().rows(DemoTables.ORDERS, "default").scan(ByteString.EMPTY)) {
      String key = row.key().toStringUtf8();
      rows.put(
          key,
          Map.of(
              "number",
              key.substring(key.indexOf('#') + 1),
              "status",
              row.cell("cf", "status").orElseThrow().value().toStringUtf8(),
              "total",
              Longs.fromByteArray(row.cell("cf", "total").orElseThrow().value().toByteArray())));
    }
    return rows;
  }

  private Map<String, Map<String, Object>> copy() {
    return audited.sandbox().services().bigQuery().rows(COPY).stream()
        .collect(
            Collectors.toMap(
                row -> String.valueOf(row.get("row_key")),
                row -> new TreeMap<>(Maps.filterKeys(row, COLUMNS::contains))));
  }
}
