package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A seek with an event in flight replays or skips what it should. */
public record Seek() implements Scenario {
  @Override
  public String work() {
    return "Seek to the beginning, and to the end";
  }

  @Override
  public Setup setup() {
    return Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    List<Row> first = bench.write(device, 100, Long.BYTES);
    bench.drain(consumer);
    bench.write(device, 100, Long.BYTES);
    bench.read(consumer);
    bench.flush();
    consumer.seekToBeginning(topic);
    bench.drain(consumer);
    findings.expect("rows replayed", bench.ledger().repeated(), first.size());

    bench.writeUnexpected(device, 100, Long.BYTES);
    bench.read(consumer);
    bench.writeUnexpected(device, 100, Long.BYTES);
    // The host's "end" is just before its last entry.
    bench.seed(device);
    bench.flush();
    consumer.seekToEnd(topic);
    bench.write(device, 100, Long.BYTES);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
