package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** Lag counts entries, although the host has prefetched most of them into a few events. */
public record ClusterLag() implements Scenario {
  private static final int ENTRIES = 3_000;

  @Override
  public String work() {
    return "3 DataNodes; 3,000 unread entries";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    Commits.oneByOne(bench, consumer, device, 1);
    bench.writeEntries(device, ENTRIES, Long.BYTES);
    Wait.sleep(Bench.QUIET);
    findings.expect("lag", lag(bench, topic), ENTRIES);
    bench.drain(consumer);
    findings.expect("lag once consumed", lag(bench, topic), 0);
    findings.expectEachRowOnce(bench.ledger());
  }

  private static Long lag(Bench bench, String topic) {
    List<Long> lags =
        new Alarms(bench)
            .statuses()
            .flatMap(status -> status.queues(topic).stream())
            .filter(queue -> !queue.status().equals("inactive"))
            .map(Status.Queue::lag)
            .toList();
    return lags.size() == 1 ? lags.get(0) : null;
  }
}
