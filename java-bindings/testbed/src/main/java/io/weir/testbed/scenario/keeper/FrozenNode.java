package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;

/** One of three nodes is frozen past the timeout of a consumer that goes on polling the others. */
public record FrozenNode(boolean withoutAgent) implements Scenario {
  /** An attentive consumer times out after 10 s, and a node looks every 5 s. */
  private static final Duration PAST_TIMEOUT = Duration.ofSeconds(16);

  private static final Duration LOOK = Duration.ofSeconds(6);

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
    Feeds feeds = new Feeds(bench);
    Reader unused = new Reader(feeds);

    node.pauseDuring(() -> Wait.sleep(PAST_TIMEOUT));
    boolean missed = Wait.until(LOOK, () -> !feeds.each(Feed::consumers).equals(Reader.LISTED));
    if (withoutAgent) {
      findings.note("seen unsubscribed", missed);
    } else {
      findings.expect("seen unsubscribed", missed, false);
    }
    bench.cluster().awaitRunning(node);
    expectItGoesOn(feeds, findings);
  }

  static void expectItGoesOn(Feeds feeds, Findings findings) {
    feeds.write();
    feeds.bench().awaitRows();
    findings.expect(
        "consumers afterwards",
        feeds.each(feed -> feed.awaitConsumers(Reader.LISTED)),
        Reader.LISTED);
    findings.expectAllRows(feeds.bench().ledger());
    findings.note("rows repeated", feeds.bench().ledger().repeated());
  }
}
