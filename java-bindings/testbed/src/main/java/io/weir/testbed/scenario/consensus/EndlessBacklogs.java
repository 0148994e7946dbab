package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Two Regions are refilled as fast as they are read, and one response holds an event of only one.
 */
public record EndlessBacklogs() implements Scenario {
  private static final int POLLS = 30;

  /** By size of event; the Region with the larger events also has more of them. */
  private static final Map<Integer, Integer> BACKLOGS = Map.of(600_000, 8, 450_000, 4);

  @Override
  public String work() {
    return "Two endless backlogs that do not fit one response";
  }

  @Override
  public Setup setup() {
    return Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Map<String, Integer> sizes = new TreeMap<>();
    BACKLOGS.keySet().forEach(size -> sizes.put(bench.region("of" + size), size));
    Consumer consumer =
        bench.consumer(bench.settings("reader").frame(Bench.MIB), bench.topic(Mode.CONSENSUS));
    // A first event wakes each queue, so that both have their backlog ready.
    sizes.keySet().forEach(device -> bench.write(device, 1, Long.BYTES));
    bench.drain(consumer);
    sizes.forEach(
        (device, size) ->
            IntStream.range(0, BACKLOGS.get(size)).forEach(event -> bench.write(device, 1, size)));

    List<String> served = new ArrayList<>();
    for (int poll = 0; poll < POLLS; poll++) {
      List<Delivery> deliveries = bench.read(consumer);
      if (deliveries.isEmpty()) {
        break;
      }
      for (Row row : deliveries.stream().flatMap(one -> one.rows().stream()).toList()) {
        served.add(row.device());
        bench.write(row.device(), 1, sizes.get(row.device()));
      }
      bench.accept(consumer, deliveries);
    }
    long fewest =
        sizes.keySet().stream()
            .mapToLong(device -> Collections.frequency(served, device))
            .min()
            .orElseThrow();
    findings.expectAtLeast("of " + POLLS + " polls, the fewest for a Region", fewest, POLLS / 3);
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
