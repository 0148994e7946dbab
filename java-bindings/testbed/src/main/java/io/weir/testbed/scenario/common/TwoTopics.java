package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;

/** The events of two topics in one poll must share one budget. */
public record TwoTopics(Mode first, Mode second) implements Scenario {
  private static final int ROUNDS = 4;

  @Override
  public String work() {
    return first == second
        ? "Two topics whose events fit a 1 MiB frame alone, not together"
        : "A consensus and a pipe topic, likewise too large together";
  }

  @Override
  public Setup setup() {
    return Setups.sizedEvents(first);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = List.of(bench.region("a"), bench.region("b"));
    Consumer consumer =
        bench.consumer(
            bench.settings("reader").frame(Bench.MIB),
            bench.topic("a", first, bench.root() + ".a.**"),
            bench.topic("b", second, bench.root() + ".b.**"));
    // Two brokers do not have their events ready at the same moment, unless one has many.
    int backlog = first == second ? 1 : 20;
    // Stock overflows only when it takes the smaller event first, so the topics take turns.
    for (int round = 0; round < ROUNDS && bench.ledger().missing() == 0; round++) {
      int firstKib = round % 2 == 0 ? 400 : 700;
      for (int event = 0; event < backlog; event++) {
        bench.write(devices.get(0), 1, firstKib * Bench.KIB);
      }
      bench.write(devices.get(1), 1, (1100 - firstKib) * Bench.KIB);
      bench.flush();
      Wait.sleep(Duration.ofMillis(500));
      bench.drain(consumer);
    }
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("nacks", bench.nacks(), 0);
  }
}
