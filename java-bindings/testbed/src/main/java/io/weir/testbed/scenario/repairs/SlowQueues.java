package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import java.time.Duration;
import java.util.List;

/** After a start or a failover, every queue of a consumer has to read the WAL at once. */
public record SlowQueues() implements Scenario {
  private static final int REGIONS = 12;
  private static final Duration EACH = Duration.ofSeconds(2);
  private static final Duration CLIENT_WAITS = Duration.ofSeconds(10);

  @Override
  public String work() {
    return "12 queues take 2 s each to find their places in the WAL";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, REGIONS);
    String topic = bench.topic(Mode.CONSENSUS);
    Hold hold = Hold.at(bench, bench.node(), Delay.QUEUE_WAKES, EACH);
    Consumer consumer = bench.consumer("reader", topic);
    long start = System.nanoTime();
    bench.accept(consumer, Wait.retrying(() -> consumer.poll(Bench.QUIET)));
    Duration poll = Wait.since(start);
    hold.awaitReached();
    hold.lift();
    findings.note("the first poll (ms)", poll.toMillis());
    findings.expect("the client's connection timed out", poll.compareTo(CLIENT_WAITS) >= 0, false);

    devices.forEach(device -> bench.write(device, 1, Long.BYTES));
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
