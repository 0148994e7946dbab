package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** An event that the client keeps renewing is not delivered again. */
public record LeaseRefresh() implements Scenario {
  @Override
  public String work() {
    return "Hold an event for three leases, renewing it";
  }

  @Override
  public Setup setup() {
    return Setups.FAILURES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    var held = consumer.holdBack();
    bench.write(device, 100, Long.BYTES);
    bench.await(() -> consumer.poll(Bench.QUIET).isEmpty() && !held.isEmpty());
    Wait.until(Setups.SHORT_LEASE.multipliedBy(3), () -> !consumer.poll(Bench.QUIET).isEmpty());
    bench.accept(consumer, Consumer.release(held));
    consumer.poll(Bench.QUIET);
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("nacks", bench.nacks(), 0);
  }
}
