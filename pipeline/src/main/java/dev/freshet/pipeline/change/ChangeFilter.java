package dev.freshet.pipeline.change;

import com.google.protobuf.ByteString;
import dev.freshet.columns.Selection;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The one place where cells are left out or hashed. Every change, scanned row and replay passes it.
 */
public record ChangeFilter(Selection selection, ColumnHashes hashes, boolean garbageCollection)
    implements Serializable {
  /** Reads two comma-separated lists. A column with no family, or {@code *}, matches in any. */
  public static ChangeFilter parse(String families, String columns) {
    return new ChangeFilter(Selection.parse("", families, columns), ColumnHashes.NONE, true);
  }

  /** What is left of the change, which may be no entry, under the id of what is left. */
  public Change apply(Change change) {
    List<ChangeEntry> kept = new ArrayList<>(change.entries().size());
    if (garbageCollection || change.type() != Change.Type.GARBAGE_COLLECTION) {
      for (ChangeEntry entry : change.entries()) {
        ChangeEntry sent = keeps(entry) ? hashes.apply(entry) : null;
        if (sent != null) {
          kept.add(sent);
        }
      }
    }
    return Identity.assign(change.withEntries(Collections.unmodifiableList(kept)));
  }

  private boolean keeps(ChangeEntry entry) {
    ByteString qualifier = entry.qualifier();
    return qualifier == null
        ? selection.keeps(entry.family())
        : selection.keeps(entry.family(), qualifier);
  }
}
