package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Lag must count the WAL entries that have not been read yet, in every Region. */
public record WalLag() implements Scenario {
  private static final long ENTRIES = 30_000;

  @Override
  public String work() {
    return "30,000 WAL entries that nobody polls";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String idle = bench.region("b");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    Supplier<Long> summary = () -> Readings.summaryLag(bench.node(), topic);
    Supplier<Long> gauge =
        () ->
            Readings.metric(bench.node(), "subscription_consensus_lag", topic).stream()
                .reduce(0L, Long::sum);
    BiConsumer<String, Long> measure =
        (when, wanted) -> {
          findings.expect("status" + when, bench.awaitLag(topic, wanted), wanted);
          findings.expect(
              "IoTDB's summary" + when, bench.awaitReading(summary, wanted::equals), wanted);
          findings.expect("IoTDB's gauge" + when, gauge.get(), wanted);
        };
    bench.writeEntries(device, (int) ENTRIES, Long.BYTES);
    measure.accept("", ENTRIES);
    bench.write(idle, 1, Long.BYTES);
    findings.expect(
        "gauge after 1 in a second Region",
        bench.awaitReading(gauge, lag -> lag > ENTRIES),
        ENTRIES + 1);
    bench.drainFully(consumer);
    measure.accept(", consumed", 0L);
    findings.expectEachRowOnce(bench.ledger());
  }
}
