package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Each consumer that shares a Region gets its watermarks. One thread polls for all, so that it is
 * known which rows had come when a watermark did.
 */
public record SharedWatermarks() implements Scenario {
  private static final Duration POLL = Duration.ofMillis(100);

  @Override
  public String work() {
    return "Watermarks, with 4 consumers of one Region";
  }

  @Override
  public Setup setup() {
    return Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = new Fleet(bench, "a", 4).devices();
    String topic = bench.topic(Mode.CONSENSUS);
    List<Consumer> consumers =
        Crowd.numbered(4).stream().map(name -> bench.consumer(name, topic)).toList();
    Set<Row> early = new HashSet<>();
    // The first subscriber owns the Region. It polls only every other time, so others borrow.
    for (int round = 0; round < 6; round++) {
      devices.forEach(device -> bench.write(device, 32, Long.BYTES));
      Wait.sleep(Duration.ofMillis(300));
      consumers.subList((round + 1) % 2, 4).forEach(consumer -> poll(bench, consumer, early));
    }
    long newest = bench.write(devices.get(0), 1, Long.BYTES).get(0).time();
    long reached =
        bench.awaitReading(
            () -> {
              consumers.forEach(consumer -> poll(bench, consumer, early));
              return consumers.stream().filter(consumer -> consumer.watermark() == newest).count();
            },
            count -> count == consumers.size());
    findings.expectAtLeast("consumers that got rows", bench.ledger().regionsByConsumer().size(), 2);
    findings.expect("consumers with the last watermark", reached, consumers.size());
    findings.expect("rows that came after their watermark", early.size(), 0);
    findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
    findings.expectEachRowOnce(bench.ledger());
  }

  private static void poll(Bench bench, Consumer consumer, Set<Row> early) {
    bench.accept(consumer, consumer.poll(POLL));
    long watermark = consumer.watermark();
    bench.ledger().missingRows().stream()
        .filter(row -> row.time() <= watermark)
        .forEach(early::add);
  }
}
