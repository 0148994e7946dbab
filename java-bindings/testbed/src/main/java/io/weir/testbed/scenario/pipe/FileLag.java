package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** Lag counts files that wait anywhere in the host, although nobody polls. */
public record FileLag(boolean regionFirst) implements Scenario {
  private static final int FILES = 100;

  @Override
  public String work() {
    return "100 flushed files that nobody polls"
        + (regionFirst ? "" : ", of a Region made after subscribing");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = regionFirst ? bench.region("a") : bench.database("a") + ".d";
    String topic = bench.topic(Mode.LIVE);
    Consumer consumer = bench.consumer("reader", topic);
    if (regionFirst) {
      // Subscribing closes the Region's first file; take it out of the count.
      bench.write(device, 10, Long.BYTES);
      bench.flush();
      bench.drainFully(consumer);
    }
    for (int file = 0; file < FILES; file++) {
      bench.write(device, 10, Long.BYTES);
      bench.flush();
    }
    findings.expect("lag", bench.awaitLag(topic, FILES), FILES);
    bench.drain(consumer);
    findings.expect("lag once consumed", bench.awaitLag(topic, 0), 0);
    findings.expectEachRowOnce(bench.ledger());
  }
}
