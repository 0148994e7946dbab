package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.pipe.Snapshots;

/**
 * The first reader of a snapshot closes with an event in hand, and the cluster has no other pipe.
 */
public record AbandonedSnapshot() implements Scenario {
  /** Whether IoTDB announces a snapshot's end is a race. */
  private static final int ROUNDS = 3;

  @Override
  public String work() {
    return ROUNDS + " snapshots, whose first reader closes with an event in hand";
  }

  @Override
  public Setup setup() {
    return Host.isAtLeast2012() ? Setup.PLAIN : Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    int ended = 0;
    long abandoned = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String device = bench.region("r" + round + ".full");
      bench.region("r" + round + ".empty");
      bench.write(device, BothKinds.ROWS, Long.BYTES);
      bench.flush();
      String topic = bench.topic("t" + round, Mode.SNAPSHOT, bench.root() + ".r" + round + ".**");
      Consumer first = bench.consumer("first", topic);
      Consumer next = bench.consumer("next", topic);
      abandoned += Delivery.rowCount(bench.read(first));
      if (round == 0) {
        // The empty Region comes to its end meanwhile, which must not end the topic.
        bench.accept(next, next.poll(Bench.QUIET));
        bench.accept(next, next.poll(Bench.QUIET));
        findings.expect("it ends while an event is held", next.snapshotsEnded(), false);
      }
      first.close();
      ended += Snapshots.readToEnd(bench, next) ? 1 : 0;
      next.close();
    }
    findings.expect("rows abandoned", abandoned, ROUNDS * BothKinds.ROWS);
    findings.expect("snapshots that end", ended, ROUNDS);
    findings.expectEachRowOnce(bench.ledger());
  }
}
