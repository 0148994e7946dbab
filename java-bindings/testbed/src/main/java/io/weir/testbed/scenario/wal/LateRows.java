package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** The WAL has a tablet with late and new rows as two. Its event is given back. */
public record LateRows() implements Scenario {
  @Override
  public String work() {
    return "Tablets with late and new rows; a nack";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    // Each load counts its times from 1, so the second one's first five rows are late.
    try (Load early =
        new Load(bench.cluster(), Style.TABLETS, database, new Load.Shape(3, 5), call -> {})) {
      early.write(1);
    }
    bench.flush();
    Load load = bench.load(Style.TABLETS, database, new Load.Shape(3, 10));
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.CONSENSUS));
    load.write(1);

    List<Delivery> first = bench.read(consumer);
    findings.expect("rows read and given back", Delivery.rowCount(first), 30);
    consumer.nack(first);
    load.write(1);
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
