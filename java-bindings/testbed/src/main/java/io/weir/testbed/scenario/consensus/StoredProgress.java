package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A restarted DataNode delivers all that was not committed, and goes by its stored progress. */
public record StoredProgress(boolean killed) implements Scenario {
  /** No multiple of 100, since the host stores progress at every hundredth commit. */
  private static final int COMMITTED = 220;

  private static final int BACKLOG = 50;

  @Override
  public String work() {
    return (killed ? "kill -9" : "Stop")
        + " after "
        + COMMITTED
        + " committed rows, with "
        + BACKLOG
        + " unread";
  }

  /** A kill takes what an asynchronous WAL has only in its buffer. */
  @Override
  public Setup setup() {
    return killed ? Setups.DURABLE : Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    bench.writeEntries(device, COMMITTED, Long.BYTES);
    List<Delivery> read = bench.readAll(consumer);
    bench.writeEntries(device, BACKLOG, Long.BYTES);
    // Last, so that the progress is not yet stored in the usual way.
    bench.accept(consumer, read);
    if (!killed) {
      bench.node().stop();
    }
    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.writeEntries(device, 1, Long.BYTES);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    // The WAL file that a crash leaves open loses what ties its entries to the progress.
    findings.expectAtMost("rows repeated", bench.ledger().repeated(), killed ? COMMITTED : 0);
  }
}
