package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;

/** One of three nodes is frozen past the timeout of a consumer that goes on polling the others. */
public record FrozenNode(boolean withoutAgent) implements Scenario {
  private static final int ROWS = 100;

  /** An attentive consumer times out after 10 s, and a node looks every 5 s. */
  static final Duration PAST_TIMEOUT = Duration.ofSeconds(16);

  @Override
  public String work() {
    return "One of three nodes%s is frozen past a healthy consumer's timeout"
        .formatted(withoutAgent ? ", which lacks the agent," : "");
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Node node = bench.cluster().dataNodes().get(2);
    if (withoutAgent) {
      bench.cluster().restart(node, Side.STOCK);
      bench.atEnd(
          () -> {
            if (!bench.cluster().isStopped()) {
              bench.cluster().restart(node, bench.cluster().side());
            }
          });
    }
    List<Feed> feeds = BothKinds.MODES.stream().map(mode -> new Feed(bench, mode)).toList();
    Reader unused = new Reader(bench, feeds);
    feeds.forEach(feed -> feed.write(ROWS));
    bench.awaitRows();

    node.pauseDuring(() -> Wait.sleep(PAST_TIMEOUT));
    String reader = "[" + Reader.NAME + "]";
    boolean missed =
        Wait.until(Duration.ofSeconds(6), () -> !feeds.get(0).consumers().equals(reader));
    if (withoutAgent) {
      findings.note("seen unsubscribed", missed);
    } else {
      findings.expect("seen unsubscribed", missed, false);
    }
    bench.cluster().awaitRunning(node);

    feeds.forEach(feed -> feed.write(ROWS));
    bench.awaitRows();
    findings.expect("consumers afterwards", feeds.get(0).awaitConsumers(reader), reader);
    findings.expectAllRows(bench.ledger());
    findings.note("rows repeated", bench.ledger().repeated());
  }
}
