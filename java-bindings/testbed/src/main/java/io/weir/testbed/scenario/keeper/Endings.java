package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** Each way in which a user ends a subscription that has a backlog, and what does not end it. */
public record Endings(Mode mode, boolean tables) implements Scenario {
  @Override
  public String work() {
    return "The ways to end a subscription to a %s topic%s"
        .formatted(mode.kind(), tables ? " of tables" : "");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Feed feed = new Feed(bench, "a", mode, tables);
    Consumer one = feed.consumer("one");
    Consumer two = feed.consumer("two");
    feed.write(Feeds.ROWS);
    one.unsubscribe(feed.topic);
    findings.expect("one of two unsubscribes", feed.consumers(), "[two]");
    two.close();
    one.unsubscribe(feed.topic);
    findings.expect(
        "the other closes; the first unsubscribes again", feed.consumers(), Feed.UNATTENDED);

    one.subscribe(feed.topic);
    one.unsubscribe(feed.topic);
    findings.expect("the last one unsubscribes", feed.consumers(), Feed.ENDED);
    one.close();

    feed.consumer("three").close();
    feed.write(Feeds.ROWS);
    feed.id()
        .ifPresent(
            id ->
                feed.execute(
                    (tables ? "drop subscription \"%s\"" : "drop subscription `%s`")
                        .formatted(id)));
    findings.expect("drop subscription", feed.consumers(), Feed.ENDED);

    feed.consumer(bench.settings("nameless").withoutGroup()).close();
    findings.expect("a consumer with no group of its own closes", feed.consumers(), Feed.ENDED);

    feed.consumer("four").close();
    feed.write(Feeds.ROWS);
    Consumer other = feed.consumer(bench.settings("other").group(bench.group() + "_other"));
    findings.expect("drop topic, while another group reads", feed.drop(), false);
    findings.expect("subscriptions then", feed.subscriptions().size(), 2);
    other.close();
    findings.expect("drop topic, when all have closed", feed.drop(), true);
    findings.expect("counted as lost", new Watchman(bench).lost(), 0);

    // IoTDB admits one dialect to a group, so this shows that nothing of the group is left.
    findings.expect("the group's id is free", bench.await(() -> opensInOtherDialect(bench)), true);
  }

  private boolean opensInOtherDialect(Bench bench) {
    ConsumerSettings settings = bench.settings("stranger");
    try {
      (tables ? Consumer.pull(settings) : Consumer.pullTables(settings)).close();
      return true;
    } catch (IllegalStateException refused) {
      return false;
    }
  }
}
