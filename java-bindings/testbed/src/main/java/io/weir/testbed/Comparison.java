package io.weir.testbed;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Catalog;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Runner;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the same scenarios on each side in turn, and prints their findings side by side. */
final class Comparison {
  private Comparison() {}

  /** On clusters of its own. Returns whether Weir kept every promise. */
  static boolean run(List<Catalog.Entry> entries, List<Side> sides, Duration patience) {
    Map<Side, Map<Catalog.Entry, Findings>> results = new LinkedHashMap<>();
    for (Side side : sides) {
      Map<Catalog.Entry, Findings> findings = new HashMap<>();
      try (Runner runner = new Runner(side, patience)) {
        Catalog.bySetup(entries).forEach(entry -> findings.put(entry, runner.run(entry)));
      }
      results.put(side, findings);
    }
    return report(entries, results, patience);
  }

  /** On a cluster that is up already, whatever its setup. */
  static boolean runOn(Cluster cluster, List<Catalog.Entry> entries, Duration patience) {
    Map<Catalog.Entry, Findings> findings = new HashMap<>();
    for (Catalog.Entry entry : entries) {
      if (!entry.scenario().setup().equals(cluster.setup())) {
        System.out.println("note: " + entry.name() + " is meant for " + entry.scenario().setup());
      }
      Bench bench = new Bench(cluster, patience);
      findings.put(entry, Runner.run(entry, bench));
      bench.cleanUp();
    }
    return report(entries, Map.of(cluster.side(), findings), patience);
  }

  private static boolean report(
      List<Catalog.Entry> entries,
      Map<Side, Map<Catalog.Entry, Findings>> results,
      Duration patience) {
    Table table = new Table(List.copyOf(results.keySet()));
    for (Catalog.Entry entry : entries) {
      table.add(
          entry.scenario().work(), results.values().stream().map(side -> side.get(entry)).toList());
    }
    System.out.printf(
        "%n%s%n(!) short of what Weir promises. A row counts as missing after %d s without progress.%n",
        table, patience.toSeconds());
    return results.getOrDefault(Side.WEIR, Map.of()).values().stream()
        .allMatch(findings -> findings.broken().isEmpty());
  }
}
