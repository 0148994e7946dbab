package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.releases.HostGroup.Event;
import io.weir.releases.HostGroup.Queue;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;

/** A new group in the woven broker for each test, and one in the stock broker. */
abstract class GroupFixture {
  static final int AMPLE = 500;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @AutoClose final HostGroup woven = Host.WOVEN.newGroup();
  @AutoClose final HostGroup stock = Host.STOCK.newGroup();

  /** Binds Regions 0 to count - 1 of topic "a". */
  static List<Queue> bind(HostGroup group, int count) {
    return IntStream.range(0, count).mapToObj(region -> group.bind("a", region)).toList();
  }

  static void join(HostGroup group, String... consumers) {
    for (String consumer : consumers) {
      group.poll(consumer, AMPLE, "a");
    }
  }

  /** Polls, commits, and returns the names of what came. */
  static List<String> consume(HostGroup group, String consumer, int budget, String... topics) {
    List<Event> events = group.poll(consumer, budget, topics);
    group.commit(consumer, events);
    return names(events);
  }

  static List<String> names(List<Event> events) {
    return events.stream().flatMap(event -> event.names().stream()).toList();
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), "it did not happen");
      Thread.sleep(10);
    }
  }
}
