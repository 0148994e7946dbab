package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** A topic of TsFiles collects each write in a round of its task, and no poll helps it. */
public record SmallWritesAsFiles() implements Scenario {
  @Override
  public String work() {
    return "2,000 writes of one row to a topic of TsFiles";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(
            "reader",
            bench.topic("all", Mode.LIVE, bench.root() + ".**", "format", Consumer.TS_FILE_FORMAT));
    bench.writeEntries(device, 2000, Long.BYTES);
    long start = System.nanoTime();
    bench.drain(consumer);
    findings.note("from the last write to the last row (ms)", Wait.since(start).toMillis());
    findings.expectEachRowOnce(bench.ledger());
  }
}
