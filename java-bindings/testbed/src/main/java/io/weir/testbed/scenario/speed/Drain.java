package io.weir.testbed.scenario.speed;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How fast one consumer empties a backlog. The first pass finds cold JVMs and dormant queues; in
 * the second the host has prefetched some events during the writes.
 */
public record Drain(Mode mode, int regions, boolean liftedBound) implements Scenario {
  private static final int ENTRIES = 30_000;

  @Override
  public String work() {
    return "Drain 30,000 ten-row entries from "
        + (regions == 1 ? "1 Region" : regions + " Regions")
        + (mode == Mode.LIVE ? " of a pipe topic" : "")
        + (liftedBound ? ", batch_max_wal_entries=64" : "");
  }

  @Override
  public Setup setup() {
    Setup timed = Setup.PLAIN.withTiming();
    return liftedBound ? timed.with("subscription_consensus_batch_max_wal_entries", 64) : timed;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices =
        IntStream.range(0, regions).mapToObj(n -> bench.region("a" + n)).toList();
    Consumer consumer = bench.consumer("reader", bench.topic(mode));
    for (String pass : List.of("first", "second")) {
      for (int entry = 0; entry < ENTRIES; entry++) {
        bench.write(devices.get(entry % regions), 10, Long.BYTES);
      }
      if (mode == Mode.LIVE) {
        bench.flush();
      }
      long start = System.nanoTime();
      bench.drain(consumer);
      findings.note(pass + " pass (ms)", Wait.since(start).toMillis());
    }
    findings.expectEachRowOnce(bench.ledger());
  }
}
