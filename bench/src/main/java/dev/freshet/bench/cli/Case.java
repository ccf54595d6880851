package dev.freshet.bench.cli;

import dev.freshet.bench.cli.CommandTimer.Ending;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A command to time.
 *
 * @param words its arguments, in which a number in braces is multiplied by the scale
 * @param size what its work could grow with; empty if nothing
 * @param before an untimed command that gives it something to do; empty if none
 */
record Case(String words, String size, String before, Ending ending) {
  private static final String STATE = "fleet, history";
  private static final String COLUMNS = "columns";

  /** The commands that are left out, and why. */
  static final Map<String, String> UNTIMED =
      new TreeMap<>(
          Map.of(
              "demo", "Plays a script of about five minutes.",
              "selftest", "Waits for five jobs.",
              "dead-letters --replay", "Waits for a job, and then deletes as --discard does."));

  /** {@link Inputs} has the files, and {@link Project} the pipelines. */
  static final List<Case> ALL =
      List.of(
          of("--help", ""),
          of("deploy --help", ""),
          of("schema", ""),
          of("completion", ""),
          of("validate orders.yaml", ""),
          of("validate orders.yaml --json", ""),
          of("validate copy.yaml", COLUMNS),
          of("replay trace.csv --days 7 --seeds 1 --output page.html", "trace"),
          of("replay trace.csv --days {3} --output page.html", "trace, days"),
          of("init shop/orders --output " + Inputs.NEW_SPEC, "rows"),
          of("init shop/wide --output " + Inputs.NEW_SPEC, COLUMNS),
          of("doctor copy.yaml", COLUMNS),
          // It soon sees that the tick is off.
          of("doctor orders", STATE).thatEnds(Ending.REPORTS),
          of("list", "fleet"),
          of("list --json", "fleet"),
          of("status orders", STATE),
          of("status copy", COLUMNS),
          of("status misspelt", "fleet").thatEnds(Ending.FAILS),
          of("history orders", "history"),
          of("history orders --json", "history"),
          of("history orders --since 1h", "history"),
          of("history orders --since 3d --until 71h", "history"),
          of("history orders --last 20", "history"),
          of("history orders --type gap", "history"),
          of("report orders --output page.html", "history, metrics"),
          of("tail orders --since {start} --limit {1000}", "changes"),
          of("tail rows --since {start} --limit {1000}", "changes"),
          of("tail typed --since {start} --limit 100", COLUMNS),
          of("dead-letters orders", "files"),
          of("dead-letters orders --discard --yes", "files"),
          of("plan copy-next.yaml", COLUMNS),
          of("deploy copy-next.yaml --no-wait", COLUMNS).after("deploy copy.yaml --no-wait"),
          of("rollback copy --yes --no-wait", COLUMNS).after("deploy copy-next.yaml --no-wait"),
          of("verify copy --no-wait", COLUMNS),
          of("deploy extra.yaml --dry-run", "fleet"),
          // No job runs, so the answer comes after the checks of the spec, and is a refusal.
          of("adopt --job-id 2027-03-01_02_00_00-1 --spec extra.yaml", "fleet")
              .thatEnds(Ending.FAILS),
          of("suspend orders --no-wait", STATE),
          of("resume orders --no-wait", STATE),
          of("restart orders --no-wait", STATE),
          of("pin orders --min 2 --max 4 --no-wait", STATE),
          of("unpin orders", STATE),
          of("unfreeze orders", STATE),
          of("freeze orders", STATE),
          of("backfill orders --no-wait", STATE),
          of("delete gone --yes --no-wait", "fleet").after("deploy gone.yaml --no-wait"),
          of("sandbox --dir another --data data.yaml", "rows").thatEnds(Ending.SERVES),
          of("sandbox add data.yaml", "rows"),
          of("sandbox create topic another", ""),
          of("sandbox write --table bank/accounts --count {1000}", "changes"),
          of("sandbox load 0", ""),
          of("sandbox read pubsub:orders-changes --last {1000}", "messages"),
          of("sandbox inject stuck-cancel", ""),
          of("sandbox alerts", "fleet"),
          of("sandbox clear", ""));

  private static Case of(String words, String size) {
    return new Case(words, size, "", Ending.SUCCEEDS);
  }

  private Case after(String command) {
    return new Case(words, size, command, ending);
  }

  private Case thatEnds(Ending how) {
    return new Case(words, size, before, how);
  }
}
