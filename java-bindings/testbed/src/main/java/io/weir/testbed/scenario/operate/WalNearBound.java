package io.weir.testbed.scenario.operate;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** The warning of the WAL's bound comes and goes with the setting, and no row is lost past it. */
public record WalNearBound() implements Scenario {
  private static final int BACKLOG_MIB = 19;

  @Override
  public String work() {
    return BACKLOG_MIB + " MiB wait for a consumer, under a wal-limit-mb of 20, 100 and 5";
  }

  @Override
  public Setup setup() {
    return Setups.withShortRetention(Setup.PLAIN);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    bench.consumer("first", topic).close();
    console.save("wal-limit-mb = 20", "of the file");
    bench.writeEntries(device, 4 * BACKLOG_MIB, Bench.MIB / 4);
    findings.expect(
        "status --check near the bound", console.awaitCheck("% of its bound").exitCode(), 1);
    console.save("\nwal-limit-mb = 100", "line 2");
    findings.expect("with a higher one", console.awaitCheck(0), 0);
    console.save("wal-limit-mb = 5", "line 1");
    findings.expect(
        "past it, it shows a backfill",
        console.awaitCheck("backfill (wal_gap)").output().contains("backfill (wal_gap)"),
        true);
    findings.expectAtMost("status --check then", console.status("--check").exitCode(), 1);
    System.out.println(console.status().output());

    bench.drain(bench.consumer("second", topic));
    findings.expectAllRows(bench.ledger());
    findings.expect("status --check at the end", console.awaitCheck(0), 0);
  }
}
