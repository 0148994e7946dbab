package io.weir.testbed.scenario.consensus;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.backfill.Operator;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Who reads which Region, seen from the rows that arrive. */
public record Ownership() implements Scenario {
  private static final int COUNT = 40;

  /** The first consensus broker learns that a consumer has gone only by this timeout. */
  private static final Duration EVICTION = Duration.ofSeconds(20);

  @Override
  public String work() {
    return "40 Regions, 40 consumers, ordering=owner; one leaves";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN
        .with(Setups.REGIONS, COUNT)
        .with("subscription_consensus_consumer_eviction_timeout_ms", EVICTION.toMillis())
        // Weir keeps the default, which a busy consumer on a slow machine needs.
        .withAgentOption("consumer-timeout-ms=60000");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Operator(bench).keepRegionsWhole();
    Fleet fleet = new Fleet(bench, "fleet", COUNT);
    Crowd crowd = new Crowd(bench, Crowd.numbered(COUNT), bench.topic(Mode.CONSENSUS));
    crowd.keepBusyDuring(fleet::writeRound);
    fleet.writeRound();
    bench.awaitRows();
    Map<String, Set<String>> before = bench.ledger().regionsByConsumer();
    findings.expect("idle consumers", crowd.idle(), 0);
    findings.expect("most Regions for one", Fleet.mostRegions(before), 1);
    findings.expect("Regions that reach several", bench.ledger().scatteredRegions(), 0);

    crowd.leave(Collections.min(before.keySet()));
    fleet.writeRound();
    Wait.until(EVICTION.plus(bench.patience()), () -> bench.ledger().missing() == 0);
    long moved = 0;
    for (Map.Entry<String, Set<String>> now : fleet.measureOwners().entrySet()) {
      Set<String> held = before.getOrDefault(now.getKey(), Set.of());
      moved += now.getValue().stream().filter(region -> !held.contains(region)).count();
    }
    findings.expect("Regions moved by the leave", moved, 1);
    findings.expect("rows out of order", bench.ledger().outOfRegionOrder(), 0);
    findings.expectEachRowOnce(bench.ledger());
  }
}
