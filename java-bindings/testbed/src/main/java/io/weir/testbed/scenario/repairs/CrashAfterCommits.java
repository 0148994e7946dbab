package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** What is in the open WAL file at a crash comes again, so that file must not stay open long. */
public record CrashAfterCommits() implements Scenario {
  @Override
  public String work() {
    return "Commit 20 KB of rows; kill -9 when their WAL file is finished, or patience ends";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String database = Region.of(bench.cluster(), device).database();
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    int files = bench.node().walFiles(database).size();
    bench.write(device, 20, Bench.KIB);
    bench.drain(consumer);
    Wait.sleep(FewCommits.STORED);
    bench.await(() -> bench.node().walFiles(database).size() > files);

    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.write(device, 1, Long.BYTES);
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
