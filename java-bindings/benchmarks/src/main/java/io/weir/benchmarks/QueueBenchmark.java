package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import io.weir.Budget;
import io.weir.DeliveryBatch;
import io.weir.EventBatch;
import io.weir.Group;
import io.weir.Options;
import io.weir.TopicMode;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Offers, polls and acks a batch, behind a standing backlog. The cost is per event. */
public class QueueBenchmark {
  private static final int BATCH = 64;
  private static final int EVENT_BYTES = 1_000;
  private static final long BUDGET_BYTES = 1 << 20;

  /** What both sides share: the counts by which their order is checked. */
  @State(Scope.Thread)
  public abstract static class Side {
    @Param("0")
    public int backlog;

    final long[] tokens = new long[BATCH];
    long offered;
    long received;

    abstract void offerBatch();

    final void fill() {
      while (offered < backlog) {
        offerBatch();
      }
    }

    final void receive(int index, long eventId, long token) {
      check(eventId == received++, "an event is missing or out of order");
      tokens[index] = token;
    }
  }

  /** Weir's side. */
  public static class Weir extends Side {
    private final Group group = Group.open(Options.defaults());
    private final long topic = group.addTopic("topic", TopicMode.EXCLUSIVE);
    private final long queue = group.addQueue(topic, "region");
    private final long topics = group.topicSet(topic);
    private final long consumer = group.addConsumer("consumer");
    private final Budget budget = Budget.of(BUDGET_BYTES);
    private final EventBatch events = new EventBatch();
    private final DeliveryBatch deliveries = new DeliveryBatch(BATCH);

    @Setup
    public void open() {
      fill();
    }

    @TearDown
    public void close() {
      check(group.queueStatus(queue).lag().orElseThrow() == offered - received, "the lag is off");
      group.close();
    }

    @Override
    final void offerBatch() {
      events.clear();
      for (int index = 0; index < BATCH; index++) {
        events.add(offered++, EVENT_BYTES);
      }
      group.offer(queue, events);
    }
  }

  /** The plain Java side. */
  public static class Plain extends Side {
    private final PlainQueue queue = new PlainQueue();
    private final List<PlainQueue.Event> events = new ArrayList<>(BATCH);

    @Setup
    public void open() {
      fill();
    }

    @TearDown
    public void close() {
      check(queue.lag() == offered - received, "the lag is off");
    }

    @Override
    final void offerBatch() {
      events.clear();
      for (int index = 0; index < BATCH; index++) {
        events.add(new PlainQueue.Event(offered++, EVENT_BYTES));
      }
      queue.offer(events);
    }
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void weir(Weir side) {
    side.offerBatch();
    // A new consumer's first responses are paced, so a batch can take several polls.
    do {
      int count = side.group.poll(side.consumer, side.topics, side.budget, side.deliveries);
      for (int index = 0; index < count; index++) {
        side.receive(index, side.deliveries.eventId(index), side.deliveries.token(index));
      }
      check(count > 0 && side.group.ack(side.tokens, count) == count, "an event is missing");
    } while (side.offered - side.received > side.backlog);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void plain(Plain side) {
    side.offerBatch();
    side.queue.poll(BUDGET_BYTES, BATCH, side.events);
    for (int index = 0; index < BATCH; index++) {
      side.receive(index, side.events.get(index).id, side.events.get(index).token);
    }
    check(side.queue.ack(side.tokens, BATCH) == BATCH, "an ack was stale");
  }
}
