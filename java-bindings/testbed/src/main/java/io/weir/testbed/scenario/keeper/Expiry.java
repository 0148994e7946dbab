package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** Subscriptions with a backlog have no consumer for longer than their expiry. */
public record Expiry() implements Scenario {
  private static final Duration EXPIRY = Duration.ofSeconds(4);

  @Override
  public String work() {
    return "Subscriptions have no consumer for a while, and then for longer than their expiry";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Watchman watchman = new Watchman(bench);
    Feeds feeds = new Feeds(bench);
    feeds.readAndClose("first");
    feeds.write();
    Consumer second = bench.consumer("second", feeds.topics());
    watchman.setExpiry(EXPIRY);
    Wait.sleep(EXPIRY);
    feeds.write();
    findings.expect("with a consumer, past the expiry", feeds.each(Feed::consumers), "[second]");

    long start = System.nanoTime();
    second.close();
    findings.expect("with none", feeds.each(feed -> feed.awaitConsumers(Feed.ENDED)), Feed.ENDED);
    findings.expectAtLeast("ended after (ms)", Wait.since(start).toMillis(), EXPIRY.toMillis());
    findings.expect("entries counted as lost, of 4", watchman.lost(), 4);
  }
}
