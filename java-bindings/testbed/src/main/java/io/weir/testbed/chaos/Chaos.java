package io.weir.testbed.chaos;

import io.weir.testbed.client.Ledger;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writers and consumers work on while consumers and the DataNode fail. No row may be lost. */
public record Chaos(Duration length, long seed) implements Scenario {
  private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(4);
  private static final long TIMEOUT_MS = 10_000;
  private static final int REGIONS = 4;

  @Override
  public String work() {
    return "Chaos for " + length.toSeconds() + " s, seed " + seed;
  }

  @Override
  public Setup setup() {
    return Setups.FAILURES
        .with(Setups.LEASE, TIMEOUT_MS)
        .with(Setups.REGIONS, REGIONS)
        .withAgentOption("exclusive=owned*")
        .withAgentOption("consumer-timeout-ms=" + TIMEOUT_MS);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Fleet shared = new Fleet(bench, "shared", REGIONS);
    Fleet owned = new Fleet(bench, "owned", REGIONS);
    Mode ownedMode = Host.hasConsensusBroker() ? Mode.CONSENSUS : Mode.LIVE;
    String[] topics = {
      bench.topic("shared", Mode.LIVE, bench.root() + ".shared.**"),
      bench.topic("owned", ownedMode, bench.root() + ".owned.**")
    };
    // IoTDB drops a subscription with its last consumer. This one stays, and never polls.
    bench.consumer("keeper", topics);
    try (Consumers consumers = new Consumers(bench, topics, seed)) {
      List<SteadyWriter> writers =
          List.of(
              new SteadyWriter(bench, shared.devices()), new SteadyWriter(bench, owned.devices()));
      try {
        findings.note("DataNode restarts", String.join(", ", disturb(bench, consumers, ownedMode)));
      } finally {
        writers.forEach(SteadyWriter::close);
      }
      consumers.resumeAll();
      bench.reconnect();
      bench.flush();
      bench.awaitRows();
      consumers.report(findings);
    }
    Ledger ledger = bench.ledger();
    findings.expectAtLeast("rows written", ledger.written(), 1);
    findings.expect("rows lost", ledger.missing(), 0);
    findings.note("rows repeated", ledger.repeated());
    if (ledger.missing() > 0) {
      findings.note(
          "lost, by database",
          ledger.missingRows().stream()
              .collect(
                  Collectors.groupingBy(
                      row -> row.device().split("\\.", -1)[2], Collectors.counting())));
    }
  }

  /** Returns the sides on which the DataNode was restarted. */
  private List<String> disturb(Bench bench, Consumers consumers, Mode ownedMode) {
    Side side = bench.cluster().side();
    List<Side> restarts = List.of(side, ownedMode.isServedWithoutAgent() ? Side.STOCK : side, side);
    List<String> done = new ArrayList<>();
    long start = System.nanoTime();
    while (Wait.since(start).compareTo(length) < 0 || done.size() < restarts.size()) {
      Wait.sleep(BETWEEN_FAULTS);
      Duration nextRestart = length.multipliedBy(done.size() + 1L).dividedBy(restarts.size() + 1L);
      String fault;
      if (done.size() < restarts.size() && Wait.since(start).compareTo(nextRestart) >= 0) {
        Side next = restarts.get(done.size());
        bench.restart(next);
        done.add(next.label());
        fault = "killed the DataNode and restarted it: " + next.label();
      } else {
        fault = consumers.disturb();
      }
      System.out.printf(
          "  %4d s  %7d rows written, %6d on their way  %s%n",
          Wait.since(start).toSeconds(), bench.ledger().written(), bench.ledger().missing(), fault);
    }
    return done;
  }
}
