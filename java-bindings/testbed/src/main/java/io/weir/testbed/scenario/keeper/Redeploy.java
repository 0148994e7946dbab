package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** The only consumer closes at lag 0, rows are written, and it starts again under another id. */
public record Redeploy(Mode mode, boolean tables, Setup setup) implements Scenario {
  static final int HISTORY = 100;
  static final int ENTRIES = 4;
  static final int ROWS_IN_ENTRY = 250;

  @Override
  public String work() {
    return "The only consumer of a %s topic%s is redeployed, and %d rows are written meanwhile"
        .formatted(mode.kind(), tables ? " of tables" : "", ENTRIES * ROWS_IN_ENTRY);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Feed feed = new Feed(bench, "a", mode, tables);
    Consumer old = feed.consumer("old");
    feed.write(HISTORY);
    bench.drainFully(old);
    findings.expect("consumers before", feed.consumers(), "[old]");
    old.close();

    for (int entry = 0; entry < ENTRIES; entry++) {
      feed.write(ROWS_IN_ENTRY);
    }
    findings.expect("consumers meanwhile", feed.consumers(), Feed.UNATTENDED);
    if (setup.dataNodes() == 1) {
      findings.expect("lag meanwhile", bench.awaitLag(feed.topic, ENTRIES), ENTRIES);
    }

    Consumer fresh = feed.consumer("new");
    bench.drainFully(fresh);
    findings.expectEachRowOnce(bench.ledger());
    fresh.close();
    findings.expect("the topic can then be dropped", feed.drop(), true);
  }
}
