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
          new Proof("other-pipes", "c-other-pipes", ALL_ROWS),
          new Proof("parser-slot", "abandon", ALL_ROWS),
          new Proof("idle-spin", "unpolled", ALL_ROWS),
          new Proof("entry-numbers", "returning-replica", ALL_ROWS),
          new Proof("linger", "c-latency", ALL_ROWS),
          new Proof("keep-wal", "c-progress-stop", ALL_ROWS),
          new Proof("crashed-wal", "c-crash-twice", ALL_ROWS),
          new Proof("newest-progress", "c-progress-stop", REPEATS),
          new Proof("tell-progress", "c-successor", "counted as lost"),
          new Proof("store-progress", "c-progress-stop", REPEATS),
          new Proof("wal-gaps", "c-migrate-backlog", "counted as lost"),
          new Proof("missed-leader", "c-fresh-starts", ALL_ROWS),
          new Proof("live-writers", "c-node-death", ALL_ROWS),
          new Proof("gone-writers", "c-migrate", "later rows that never came"),
          new Proof("idle-writers", "c-restarted-leader", ALL_ROWS),
          new Proof("dead-peers", "c-node-death", ALL_ROWS),
          new Proof("replicated-writes", "c-leader-returns", ALL_ROWS),
          new Proof("absent-entries", "c-crashed-leader", ALL_ROWS),
          new Proof("old-read-error", "c-crashed-leader", ALL_ROWS),
          new Proof("seal-wal", "c-progress-kill", REPEATS));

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
