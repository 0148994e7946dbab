package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Node;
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
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    commitFinishedFile(bench, bench.node(), device, consumer);
    Wait.sleep(FewCommits.STORED);

    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.write(device, 1, Long.BYTES);
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }

  /** Writes and commits rows, and waits until that node has finished their WAL file. */
  static void commitFinishedFile(Bench bench, Node node, String device, Consumer consumer) {
    String database = Region.of(bench.cluster(), device).database();
    int files = node.walFiles(database).size();
    bench.write(device, 20, Bench.KIB);
    bench.drain(consumer);
    bench.await(() -> node.walFiles(database).size() > files);
  }
}
