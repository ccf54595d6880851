package dev.freshet.google;

import com.google.bigtable.v2.CheckAndMutateRowRequest;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.RowSet;
import com.google.protobuf.ByteString;
import dev.freshet.input.Json;
import dev.freshet.spec.Deployment;
import dev.freshet.spec.TableName;
import dev.freshet.state.Event;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.RecordFormat;
import dev.freshet.state.StateStore;
import dev.freshet.state.UnreadableRecordException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The state table.
 *
 * <pre>
 * pipeline#NAME            state:record, state:revision, state:job
 * template#DIGEST          state:spec
 * history#NAME#SEQUENCE    history:event     (expires)
 * answer#NAME#REQUEST_ID   history:event     (expires)
 * </pre>
 */
final class BigtableStore implements StateStore {
  private static final String STATE = "state";
  private static final String HISTORY = "history";
  private static final String PIPELINES = "pipeline";
  private static final Pattern REVISION = Pattern.compile("[1-9][0-9]{0,17}");

  /**
   * State cells overwrite each other, so no stale revision lingers and no clock decides the latest.
   */
  private static final long ONLY_VERSION = 0;

  private final BigtableTable table;

  BigtableStore(Clients clients, Deployment deployment) {
    this.table =
        new BigtableTable(
            clients,
            new TableName(
                deployment.project(), deployment.state().instance(), deployment.state().table()),
            deployment.state().appProfile());
  }

  @Override
  public Optional<Stored> load(String name) {
    return row(pipelineKey(name)).map(BigtableStore::stored);
  }

  @Override
  public boolean save(PipelineRecord record, long revision) {
    List<Mutation> write =
        List.of(
            Rows.set(STATE, "record", ONLY_VERSION, RecordFormat.write(record)),
            Rows.set(STATE, "revision", ONLY_VERSION, Long.toString(revision + 1)),
            Rows.set(STATE, "job", ONLY_VERSION, record.feed().jobName()));
    CheckAndMutateRowRequest.Builder request =
        CheckAndMutateRowRequest.newBuilder()
            .setRowKey(ByteString.copyFromUtf8(pipelineKey(record.name())));
    return revision == NO_REVISION
        ? !table.checkAndMutate(
            request.setPredicateFilter(Rows.everyCell()).addAllFalseMutations(write))
        : table.checkAndMutate(
            request
                .setPredicateFilter(Rows.holding("revision", Long.toString(revision)))
                .addAllTrueMutations(write));
  }

  @Override
  public Map<String, Supplier<Stored>> loadAll() {
    Map<String, Supplier<Stored>> all = new LinkedHashMap<>();
    rows(Rows.under(PIPELINES)).forEach(row -> all.put(name(row), () -> stored(row)));
    return all;
  }

  @Override
  public List<String> namesWithJob(String jobName) {
    return table.read(Rows.under(PIPELINES), Rows.holding("job", jobName)).stream()
        .map(BigtableStore::name)
        .toList();
  }

  @Override
  public void append(List<Event> events) {
    List<MutateRowsRequest.Entry> rows = new ArrayList<>();
    for (Event event : events) {
      Mutation write =
          Rows.set(HISTORY, "event", event.time().toEpochMilli() * 1000, Json.write(event));
      if (event.sequence() > 0) {
        rows.add(Rows.write(historyKey(event.pipeline(), event.sequence()), write));
      }
      event
          .answerKey()
          .ifPresent(id -> rows.add(Rows.write(answerKey(event.pipeline(), id), write)));
    }
    table.write(rows);
  }

  @Override
  public List<Event> history(String name, long afterSequence) {
    return rows(Rows.between(historyKey(name, afterSequence + 1), historyKey(name, Long.MAX_VALUE)))
        .stream()
        .flatMap(row -> event(row).stream())
        .toList();
  }

  @Override
  public Optional<Event> answer(String name, String requestId) {
    // To pass over an answer that cannot be read would be to act on its request again.
    return row(answerKey(name, requestId))
        .map(
            row ->
                event(row)
                    .orElseThrow(
                        () ->
                            UnreadableRecordException.damaged(
                                name,
                                "the answer to request "
                                    + requestId
                                    + " cannot be read; use another requestId",
                                null)));
  }

  @Override
  public void keepTemplate(String digest, String templateSpec) {
    table.write(
        List.of(
            Rows.write("template#" + digest, Rows.set(STATE, "spec", ONLY_VERSION, templateSpec))));
  }

  @Override
  public Optional<String> template(String digest) {
    return row("template#" + digest).map(row -> row.text(STATE, "spec"));
  }

  private static String pipelineKey(String name) {
    return PIPELINES + "#" + name;
  }

  private static String historyKey(String name, long sequence) {
    return String.format(Locale.ROOT, "history#%s#%019d", name, sequence);
  }

  private static String answerKey(String name, String requestId) {
    return "answer#" + name + "#" + requestId;
  }

  private static Optional<Event> event(Row row) {
    return RecordFormat.readEvent(row.text(HISTORY, "event"));
  }

  private static String name(Row row) {
    return row.key().toStringUtf8().substring(pipelineKey("").length());
  }

  private static Stored stored(Row row) {
    PipelineRecord record = RecordFormat.read(name(row), row.text(STATE, "record"));
    String revision = row.text(STATE, "revision");
    // A save compares the text, so any other spelling of the number would fail every save.
    if (!REVISION.matcher(revision).matches()) {
      throw UnreadableRecordException.damaged(
          name(row), "its revision is '" + revision + "'", null);
    }
    return new Stored(record, Long.parseLong(revision));
  }

  private Optional<Row> row(String key) {
    return rows(Rows.key(key)).stream().findFirst();
  }

  private List<Row> rows(RowSet rows) {
    return table.read(rows, Rows.everyCell());
  }
}
