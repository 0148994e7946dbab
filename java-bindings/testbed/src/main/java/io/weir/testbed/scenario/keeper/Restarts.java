package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** The node is restarted while subscriptions have a backlog and nobody polls. */
public record Restarts(Course course) implements Scenario {
  /** What happens before the last start. */
  public enum Course {
    CLOSED("The consumer closes, and the node is killed"),
    /** The client has no connection yet over which to say so, and no node times it out. */
    CLOSED_LATE("The node is killed; the consumer closes before it has found the node again"),
    WITHOUT_AGENT("The consumer closes, and the node runs without the agent for a while"),
    BEFORE_AGENT("A consumer subscribes before the agent is put in, and is then gone");

    private final String words;

    Course(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return course.words;
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (course == Course.BEFORE_AGENT) {
      bench.restart(Side.STOCK);
    }
    Feeds feeds = new Feeds(bench);
    Consumer first = bench.consumer(bench.settings("first").attentive(), feeds.topics());
    if (course == Course.CLOSED || course == Course.WITHOUT_AGENT) {
      first.close();
    }
    feeds.write();
    bench.node().kill();
    first.close();
    if (course == Course.WITHOUT_AGENT) {
      bench.restart(Side.STOCK);
      feeds.write();
      bench.node().stop();
    }
    bench.restart(bench.cluster().side());

    findings.expect("consumers", feeds.each(Feed::awaitNobody), Feed.UNATTENDED);
    long entries = course == Course.WITHOUT_AGENT ? 2 : 1;
    for (Feed feed : feeds.all()) {
      // A pipe topic also has the file with the row that made its Region.
      long lag = entries + (feed.mode == Mode.LIVE ? 1 : 0);
      findings.expect(feed.mode.kind() + ": lag", bench.awaitLag(feed.topic, lag), lag);
    }
    feeds.readAndClose("second");
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("the topics can then be dropped", feeds.each(Feed::drop), "true");
  }
}
