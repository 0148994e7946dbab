package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Catalog;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/**
 * What shows that a repair is needed.
 *
 * @param promise the label of the scenario's finding that is broken while the repair is off
 */
record Proof(String repair, String scenario, String promise) {
  private static final String ALL_ROWS = "rows received";
  private static final String REPEATS = "rows repeated";

  /** One line for each repair that the agent makes on 2.0.12. */
  static final List<Proof> ALL =
      List.of(
          new Proof("queue-rolls", "c-replicas-away", "rows that a replica lacks"),
          new Proof("whole-writes", "c-across-files", ALL_ROWS),
          new Proof("refused-writes", "c-refused-in-part", "of those, never came"),
          new Proof("seek-end", "c-seek-beside-writes", ALL_ROWS),
          new Proof("keep-seeks", "c-seek-restart", ALL_ROWS),
          new Proof("other-pipes", "c-other-pipes", ALL_ROWS),
          new Proof("alter-topic", "c-alter", "consensus: a wider path"),
          new Proof("snapshot-end", "snapshot-abandoned", "snapshots that end"),
          new Proof("parser-slot", "half-read-file", ALL_ROWS),
          new Proof("oldest-first", "overwrites", "rows that end on an old value"),
          new Proof("history-order", "compacted-history", "rows that end on an old value"),
          new Proof("pipe-backlog", "full-memory", "values that never came"),
          new Proof("split-writes", "split-write-tablets", ALL_ROWS),
          new Proof("reused-numbers", "refused-restart", "of those, never came"),
          new Proof("overtaken-writes", "overtaken-history", ALL_ROWS),
          new Proof("late-loads", "split-load", ALL_ROWS),
          new Proof("history-progress", "history-other-files", ALL_ROWS),
          new Proof("idle-spin", "idle-rounds", "idle rounds a second"),
          new Proof("entry-numbers", "returning-replica", ALL_ROWS),
          new Proof("late-handshake", "c-slow-poll", ALL_ROWS),
          new Proof("linger", "c-lone-rows", "rows that lingered"),
          new Proof("keep-wal", "c-slow-start", REPEATS),
          new Proof("crashed-wal", "c-nameless-entries", ALL_ROWS),
          new Proof("newest-progress", "c-few-commits", REPEATS),
          new Proof("tell-progress", "c-leader-dies", REPEATS),
          new Proof("store-progress", "c-few-commits", REPEATS),
          new Proof("missed-leader", "c-leader-while-binding", ALL_ROWS),
          new Proof("live-writers", "c-leader-dies", ALL_ROWS),
          new Proof("gone-writers", "c-departed-leader", ALL_ROWS),
          new Proof("idle-writers", "c-idle-predecessor", ALL_ROWS),
          new Proof("dead-peers", "c-leader-dies", "calls to the dead node a second"),
          new Proof("replicated-writes", "c-late-replication", ALL_ROWS),
          new Proof("absent-entries", "c-crashed-successor", ALL_ROWS),
          new Proof("old-read-error", "c-passing-read-error", ALL_ROWS),
          new Proof("seal-wal", "c-crash-after-commits", REPEATS));

  static Proof of(String repair) {
    return ALL.stream()
        .filter(proof -> proof.repair.equals(repair))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no repair is called '%s'; the repairs are %s"
                        .formatted(repair, ALL.stream().map(Proof::repair).toList())));
  }

  /** The scenario, on its own setup but for the repair. */
  Catalog.Entry withRepairOff() {
    Catalog.Entry entry = Catalog.select(List.of(scenario)).get(0);
    return new Catalog.Entry(
        entry.name(), entry.suite(), new Without(repair, entry.scenario()), entry.needs());
  }

  /** Any other failure, such as an error in the testbed, proves nothing. */
  boolean isShownBy(Findings findings) {
    return findings.broken().stream().anyMatch(finding -> finding.label().equals(promise));
  }

  private record Without(String repair, Scenario scenario) implements Scenario {
    @Override
    public String work() {
      return scenario.work();
    }

    @Override
    public Setup setup() {
      return scenario.setup().withAgentOption("repairs=-" + repair);
    }

    @Override
    public void run(Bench bench, Findings findings) {
      scenario.run(bench, findings);
    }
  }
}
