package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import io.weir.Budget;
import io.weir.DeliveryBatch;
import io.weir.EventBatch;
import io.weir.Group;
import io.weir.Options;
import io.weir.TopicMode;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The queue's cycle with its events spread over 16 Regions, so many from each. The cost is per
 * event.
 */
@State(Scope.Thread)
public class SpreadBenchmark {
  private static final int REGIONS = 16;
  private static final int MOST_EVENTS = REGIONS * 64;

  private final Group group = Group.open(Options.defaults());
  private final long topic = group.addTopic("topic", TopicMode.EXCLUSIVE);
  private final long[] queues =
      group.addQueues(topic, IntStream.range(0, REGIONS).mapToObj(Shape::regionName).toList());
  private final long topics = group.topicSet(topic);
  private final long consumer = group.addConsumer("consumer");
  private final Budget budget = Budget.of(1 << 20);
  private final EventBatch events = new EventBatch();
  private final DeliveryBatch deliveries = new DeliveryBatch(MOST_EVENTS);
  private final long[] tokens = new long[MOST_EVENTS];
  private final long[] received = new long[REGIONS];
  private long offeredToEach;

  @TearDown
  public void close() {
    check(group.totals().lag().orElseThrow() == 0, "the lag is off");
    group.close();
  }

  @Benchmark
  @OperationsPerInvocation(REGIONS * 4)
  public void ofFour() {
    cycle(4);
  }

  @Benchmark
  @OperationsPerInvocation(MOST_EVENTS)
  public void ofSixtyFour() {
    cycle(64);
  }

  /** An event's id is its number within its Region, times the Regions, plus the Region's. */
  private void cycle(int fromEach) {
    for (int region = 0; region < REGIONS; region++) {
      events.clear();
      for (int index = 0; index < fromEach; index++) {
        events.add((offeredToEach + index) * REGIONS + region, 1_000);
      }
      group.offer(queues[region], events);
    }
    offeredToEach += fromEach;
    // A new consumer's first responses are paced, so a cycle can take several polls.
    for (int left = REGIONS * fromEach; left > 0; ) {
      int count = group.poll(consumer, topics, budget, deliveries);
      for (int index = 0; index < count; index++) {
        long id = deliveries.eventId(index);
        check(id / REGIONS == received[(int) (id % REGIONS)]++, "an event is out of order");
        tokens[index] = deliveries.token(index);
      }
      check(count > 0 && group.ack(tokens, count) == count, "an event is missing");
      left -= count;
    }
  }
}
