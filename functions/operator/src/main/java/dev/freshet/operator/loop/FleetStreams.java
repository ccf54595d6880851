package dev.freshet.operator.loop;

import dev.freshet.api.spec.Source;
import dev.freshet.api.spec.TableName;
import dev.freshet.operator.cloud.Checkpoint;
import dev.freshet.operator.cloud.Partition;
import dev.freshet.operator.ports.ChangeStreams;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Charges each reading to an invocation's budget. In a large fleet, each table is read once for
 * all.
 */
final class FleetStreams implements ChangeStreams {
  private final ChangeStreams real;
  private final Budget budget;
  private final boolean large;
  private final Shared<TableName, Optional<Table>> tables = new Shared<>();
  private final Shared<List<String>, Optional<AppProfile>> profiles = new Shared<>();

  FleetStreams(ChangeStreams real, Budget budget, boolean large) {
    this.real = real;
    this.budget = budget;
    this.large = large;
  }

  boolean canAfford(TableName name) {
    return tables.has(name) || budget.hasTableReads();
  }

  @Override
  public Optional<Table> table(TableName name) {
    return large ? tables.get(name, () -> read(name)) : read(name);
  }

  private Optional<Table> read(TableName name) {
    budget.spend(Budget.Read.TABLE);
    return real.table(name);
  }

  @Override
  public Set<String> sampleColumns(Source source) {
    budget.spend(Budget.Read.DATA);
    return real.sampleColumns(source);
  }

  @Override
  public void open(Source source, Instant start) {
    budget.spend(Budget.Read.DATA);
    real.open(source, start);
  }

  @Override
  public Optional<Checkpoint> checkpoint(Source source, String streamName) {
    budget.spend(Budget.Read.DATA);
    return real.checkpoint(source, streamName);
  }

  @Override
  public List<Partition> partitions(Source source, String streamName) {
    budget.spend(Budget.Read.DATA);
    return real.partitions(source, streamName);
  }

  @Override
  public Optional<AppProfile> appProfile(TableName table, String id) {
    return profiles.get(
        List.of(table.project(), table.instance(), id), () -> real.appProfile(table, id));
  }

  @Override
  public void forget(Source source, String streamName) {
    real.forget(source, streamName);
  }
}
