package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** A Region goes away under a live subscription, and another appears. */
public record RegionRemoval(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "Delete one database of a topic, create another";
  }

  @Override
  public Setup setup() {
    return Setups.sizedEvents(mode);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String kept = bench.region("kept");
    String doomed = bench.region("doomed");
    String topic = bench.topic(mode);
    Consumer consumer = bench.consumer("reader", topic);
    bench.write(kept, 10, Long.BYTES);
    bench.write(doomed, 10, Long.BYTES);
    bench.flush();
    bench.drain(consumer);
    bench.sql().execute("delete database " + bench.root() + ".doomed");
    String added = bench.region("added");
    bench.accept(consumer, consumer.poll(Bench.QUIET));
    bench.write(kept, 10, Long.BYTES);
    bench.write(added, 10, Long.BYTES);
    bench.flush();
    bench.drainFully(consumer);
    findings.expectEachRowOnce(bench.ledger());
    if (bench.cluster().side() == Side.WEIR) {
      findings.expect("lag at the end", bench.awaitLag(topic, 0), 0);
    }
  }
}
