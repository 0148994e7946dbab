package io.weir.testbed;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Setup;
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
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Runs the same scenarios on each side, and prints their findings side by side. */
final class Comparison {
  private Comparison() {}

  /** On clusters of its own. Returns whether Weir kept every promise. */
  static boolean run(List<Catalog.Entry> named, List<Side> sides, Duration patience) {
    List<Catalog.Entry> entries = runnable(named);
    // Most of a small cluster's time is waiting, so its two sides can share the machine.
    Map<Boolean, List<Catalog.Entry>> bySharing =
        entries.stream().collect(Collectors.partitioningBy(Comparison::canShareTheMachine));
    Map<Side, Map<Catalog.Entry, Findings>> results = new LinkedHashMap<>();
    Map<Side, CompletableFuture<Map<Catalog.Entry, Findings>>> runs = new LinkedHashMap<>();
    for (Side side : sides) {
      runs.put(
          side,
          CompletableFuture.supplyAsync(
              () -> runSide(bySharing.get(true), side, patience),
              task -> new Thread(task).start()));
    }
    runs.forEach((side, run) -> results.put(side, run.join()));
    sides.forEach(side -> results.get(side).putAll(runSide(bySharing.get(false), side, patience)));
    return report(entries, results, patience);
  }

  private static boolean canShareTheMachine(Catalog.Entry entry) {
    Setup setup = entry.scenario().setup();
    return !setup.timed() && setup.dataNodes() == 1;
  }

  private static List<Catalog.Entry> runnable(List<Catalog.Entry> entries) {
    entries.forEach(
        entry -> entry.whySkipped().ifPresent(why -> System.out.println("SKIPPED: " + why)));
    return entries.stream().filter(entry -> entry.whySkipped().isEmpty()).toList();
  }

  private static Map<Catalog.Entry, Findings> runSide(
      List<Catalog.Entry> entries, Side side, Duration patience) {
    Map<Catalog.Entry, Findings> findings = new HashMap<>();
    try (Runner runner = new Runner(side, patience)) {
      Catalog.bySetup(entries).forEach(entry -> findings.put(entry, runner.run(entry)));
    }
    return findings;
  }

  /** On a cluster that is up already, whatever its setup. */
  static boolean runOn(Cluster cluster, List<Catalog.Entry> named, Duration patience) {
    List<Catalog.Entry> entries = runnable(named);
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
