package io.weir.testbed.scenario.flow;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** Heartbeats, and then commits, are all that a consumer sends for longer than the timeout. */
public record SlowButAlive() implements Scenario {
  @Override
  public String work() {
    return "A consumer works on one response for longer than the timeout, and its heartbeats go on";
  }

  @Override
  public Setup setup() {
    return LongResponse.SHORT_TIMES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer slow = bench.consumer(bench.settings("slow").attentive(), topic);
    Consumer peer = bench.consumer("peer", topic);
    bench.write(device, 100, Long.BYTES);
    List<Delivery> held = bench.read(slow);
    bench.write(device, 100, Long.BYTES);

    bench.accept(peer, peer.poll(LongResponse.TIMEOUT.plus(Bench.QUIET)));
    bench.accept(slow, held);
    bench.accept(peer, peer.poll(Bench.QUIET));
    bench.drain(slow);
    findings.expect("consumers that got its Region", bench.ledger().regionsByConsumer().size(), 1);
    findings.expectEachRowOnceInOrder(bench.ledger());
  }
}
