package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The time without a consumer goes on while all nodes are killed and started. */
public record ExpiryOverRestarts() implements Scenario {
  /** The first node notes the time a second or so after the close. */
  private static final Duration NOTED = Duration.ofSeconds(5);

  @Override
  public String work() {
    return "Three nodes are killed while subscriptions have no consumer, and they then expire";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Watchman watchman = new Watchman(bench);
    Feeds feeds = new Feeds(bench);
    feeds.readAndClose("first");
    long closed = System.nanoTime();
    feeds.write();
    Wait.sleep(NOTED);
    List<Watchman.Span> before = watchman.expiries(feeds.all().get(0));

    bench.cluster().dataNodes().forEach(Node::kill);
    bench.cluster().revive();
    bench.reconnect();
    findings.expect("consumers after the restart", feeds.each(Feed::consumers), Feed.UNATTENDED);
    List<Watchman.Span> said =
        Stream.concat(before.stream(), watchman.expiries(feeds.all().get(0)).stream()).toList();
    findings.expect("expiries shown, before and after", said.size(), 6);
    findings.expect(
        "they are one and the same",
        !said.isEmpty()
            && said.stream()
                .allMatch(
                    one -> said.stream().allMatch(other -> one.earliestMs() <= other.latestMs())),
        true);

    // Only a clock that went on through the restart reaches this within the patience.
    watchman.setExpiry(Wait.since(closed));
    findings.expect("then", feeds.each(feed -> feed.awaitConsumers(Feed.ENDED)), Feed.ENDED);
    findings.expectAtLeast("entries counted as lost, of 2", watchman.lost(), 2);
  }
}
