package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Mirror;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** A row that backfill repeats must not bring back a value whose overwrite is committed. */
public record StaleValue() implements Scenario {
  @Override
  public String work() {
    return "An overwrite is committed; the old value's file is compacted with an owed one;"
        + " a restart, and the WAL passes its bound";
  }

  @Override
  public Setup setup() {
    return Compacted.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Row first = bench.write(device, 1, Long.BYTES).get(0);
    bench.flush();
    bench
        .sql()
        .execute("insert into %s(time, v) values (%d, X'0b')".formatted(device, first.time()));
    bench.flush();
    bench.write(device, 1, Long.BYTES);
    bench.drain(consumer);
    bench.flush();
    Wait.sleep(Loaded.STORED);
    for (int file = 2; file < Compacted.FILES; file++) {
      bench.write(device, 100, 10 * Bench.KIB);
      bench.flush();
    }
    findings.expect(
        "the sequence files are compacted",
        bench.await(() -> bench.node().tsFiles(region.database(), region.id()).size() == 2),
        true);
    bench.node().stop();
    bench.restart(bench.cluster().side());
    Operator operator = new Operator(bench);
    operator.set("wal-limit-mb = 1");
    bench.await(
        () -> !operator.hasWeir() || operator.ofRegion(bench.node(), "backfill").isPresent());
    Mirror mirror = new Mirror(false);
    bench.await(
        () -> {
          try {
            List<Delivery> deliveries = consumer.poll(Bench.QUIET);
            mirror.apply(deliveries);
            bench.accept(consumer, deliveries);
          } catch (IllegalStateException notYetConnected) {
            return false;
          }
          return bench.ledger().missing() == 0;
        });
    findings.expect("rows missing", bench.ledger().missing(), 0);
    findings.expect(
        "the value that comes again",
        mirror.cells().get(device + " " + first.time() + " v"),
        "BLOB 0b");
  }
}
