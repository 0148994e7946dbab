package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A lease of 0 never ends. As a topic's attribute, it outlasts the node's short one. */
public record EndlessLease(boolean byTopic) implements Scenario {
  @Override
  public String work() {
    return "A lease of 0 as " + (byTopic ? "a topic's attribute" : "the node's setting");
  }

  @Override
  public Setup setup() {
    return byTopic ? Setups.FAILURES : Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds both = byTopic ? new BothKinds(bench, BothKinds.LEASE, "0") : new BothKinds(bench);
    Consumer consumer = bench.consumer("reader", both.topics());
    List<Delivery> held = both.writeAndHold(consumer);

    List<Delivery> again = new ArrayList<>();
    Wait.until(
        byTopic ? Setups.SHORT_LEASE.plus(Bench.QUIET) : Bench.QUIET,
        () -> {
          again.addAll(consumer.poll(Duration.ofSeconds(1)));
          return false;
        });
    for (Mode mode : BothKinds.MODES) {
      findings.expect(mode.kind() + " events delivered again", both.of(mode, again).size(), 0);
    }
    bench.accept(consumer, held);
    findings.expectEachRowOnce(bench.ledger());
  }
}
