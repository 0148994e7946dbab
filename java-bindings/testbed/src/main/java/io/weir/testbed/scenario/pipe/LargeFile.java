package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** One file becomes several events of several pages, and the host can parse it only once. */
public record LargeFile(boolean abandonSecond) implements Scenario {
  private static final int DEVICES = 40;

  @Override
  public String work() {
    return abandonSecond
        ? "A 40 MB file as several events; the second is abandoned"
        : "A 40 MB file as events of many pages";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    for (int device = 0; device < DEVICES; device++) {
      bench.write(database + ".d" + device, 100, 10_000);
    }
    bench.flush();
    String topic = bench.topic(Mode.LIVE);
    Consumer peer = bench.consumer("peer", topic);
    if (abandonSecond) {
      Consumer quitter = bench.consumer("quitter", topic);
      bench.accept(quitter, bench.read(quitter));
      findings.expectAtLeast("rows abandoned", Delivery.rowCount(bench.read(quitter)), 1);
      quitter.close();
    }
    bench.drain(peer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
