package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** Rows from before and after subscribing, as tablets or as TsFiles, live or as a snapshot. */
public record Formats(Mode mode, boolean tsFiles) implements Scenario {
  @Override
  public String work() {
    return (mode == Mode.LIVE ? "A live topic of " : "A snapshot topic of ")
        + (tsFiles ? "TsFiles" : "tablets");
  }

  @Override
  public Setup setup() {
    return mode == Mode.SNAPSHOT ? Setups.STEPWISE : Setup.PLAIN;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = List.of(bench.region("a"), bench.region("b"));
    // Each file takes more than one piece or event, so one is half read while the other begins.
    for (int tablet = 0; tablet < 10; tablet++) {
      for (String device : devices) {
        bench.write(device + tablet, 100, 10_000);
      }
    }
    bench.flush();
    String[] format = tsFiles ? new String[] {"format", Consumer.TS_FILE_FORMAT} : new String[0];
    Consumer consumer =
        bench.consumer("reader", bench.topic("all", mode, bench.root() + ".**", format));
    bench.drain(consumer);
    if (mode == Mode.LIVE) {
      devices.forEach(device -> bench.write(device, 100, Long.BYTES));
      bench.flush();
      bench.drainFully(consumer);
    } else {
      findings.expect("the topic ends", Snapshots.readToEnd(bench, consumer), true);
    }
    findings.expectEachRowOnce(bench.ledger());
  }
}
