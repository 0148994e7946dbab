package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The client sends a request that is larger than its frame in slices. */
public record SlicedPoll() implements Scenario {
  private static final int FRAME_BYTES = 16 * Bench.KIB;

  @Override
  public String work() {
    return "Polls that are sent in slices";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds both = new BothKinds(bench);
    Consumer consumer = bench.consumer(bench.settings("reader").frame(FRAME_BYTES), both.topics());
    Set<String> topics = new HashSet<>(List.of(both.topics()));
    // Stands in for the positions of many Regions. The host passes over a topic that is unknown.
    topics.add("t".repeat(FRAME_BYTES));
    findings.expect("rows before any write", Delivery.rowCount(poll(bench, consumer, topics)), 0);
    both.write();
    bench.await(() -> poll(bench, consumer, topics).isEmpty() && bench.ledger().missing() == 0);
    findings.expectEachRowOnce(bench.ledger());
  }

  private static List<Delivery> poll(Bench bench, Consumer consumer, Set<String> topics) {
    List<Delivery> events = consumer.poll(topics, Duration.ofSeconds(1));
    bench.accept(consumer, events);
    return events;
  }
}
