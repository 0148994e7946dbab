package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** Too few commits for the host to store, and too recent for the ConfigNode to have collected. */
public record FewCommits() implements Scenario {
  /** Weir stores progress within about 2 s. */
  static final Duration STORED = Duration.ofSeconds(5);

  @Override
  public String work() {
    return "Commit 20 rows, and restart " + STORED.toSeconds() + " s later";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    // The ConfigNode collects progress when a Region gets its leader, if there is a topic by then.
    Wait.sleep(Bench.QUIET);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    bench.writeEntries(device, 20, Long.BYTES);
    bench.drain(consumer);
    Wait.sleep(STORED);

    // The ConfigNode also collects from a node that returns, before or after its queues are bound.
    Hold collector = Hold.at(bench, bench.node(), Delay.COLLECTOR_ARRIVES);
    bench.node().stop();
    bench.restart(bench.cluster().side());
    collector.lift();
    bench.awaitReconnection(consumer);
    bench.write(device, 1, Long.BYTES);
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
