package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** An event that is over IoTDB's budget of nine tenths of the frame, but fits the frame. */
public record NearFrame(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "One event of 960 KiB, frame 1 MiB";
  }

  @Override
  public Setup setup() {
    return Setups.sizedEvents(mode);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(bench.settings("reader").frame(Bench.MIB), bench.topic(mode));
    bench.write(device, 1, 960 * Bench.KIB);
    bench.flush();
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
    findings.expect("nacks", bench.nacks(), 0);
  }
}
