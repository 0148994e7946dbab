package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One of three nodes is frozen, and then times out a consumer that is polling the others. */
public record FrozenNode(boolean withoutAgent) implements Scenario {
  private static final Duration CLIENT_GIVES_UP = Duration.ofSeconds(5);

  /** The client gives its connection up, fails to make another, and then leaves the node alone. */
  private static final Duration FROZEN = CLIENT_GIVES_UP.multipliedBy(3);

  /** From the thaw. The timeout is 10 s, and a node looks every 5 s. */
  private static final Duration PAST_TIMEOUT = Duration.ofSeconds(18);

  @Override
  public String work() {
    return "One of three nodes%s is frozen, and times a healthy consumer out"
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
    Consumer consumer =
        bench.consumer(
            bench.settings(Reader.NAME).soonTimedOut().connectionTimeout(CLIENT_GIVES_UP),
            feeds.topics());
    feeds.write();
    bench.drain(consumer);

    if (withoutAgent) {
      // The client may have subscribed through that node, and the others then take a moment.
      findings.expect(
          "the subscriptions get a keeper", bench.await(() -> areKept(node, feeds)), true);
    }

    node.pauseDuring(() -> pollUntil(bench, consumer, FROZEN, () -> false));
    boolean missed =
        pollUntil(
            bench,
            consumer,
            PAST_TIMEOUT,
            () -> !feeds.each(Feed::consumers).equals(Reader.LISTED));
    if (withoutAgent) {
      findings.note("seen unsubscribed", missed);
    } else {
      findings.expect("seen unsubscribed", missed, false);
    }

    bench.cluster().awaitRunning(node);
    consumer.findNodes();
    feeds.write();
    bench.drain(consumer);
    findings.expect("consumers afterwards", feeds.each(Feed::consumers), Reader.LISTED);
    findings.expectAllRows(bench.ledger());
    findings.note("rows repeated", bench.ledger().repeated());
  }

  /** Only a node without the agent lists the keeper. */
  private static boolean areKept(Node node, Feeds feeds) {
    try (Sql sql = new Sql(node)) {
      return Stream.of(feeds.topics())
          .allMatch(
              topic ->
                  sql.query("show subscriptions on " + topic).toString().contains("weir:keeper"));
    }
  }

  private static boolean pollUntil(
      Bench bench, Consumer consumer, Duration limit, Supplier<Boolean> condition) {
    return Wait.until(
        limit,
        () -> {
          bench.accept(consumer, consumer.poll(Duration.ofMillis(500)));
          return condition.get();
        });
  }
}
