package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelConsumerOptions.ProcessingOrder;
import io.confluent.parallelconsumer.internal.EpochAndRecordsMap;
import io.confluent.parallelconsumer.internal.PCModule;
import io.confluent.parallelconsumer.state.WorkContainer;
import io.confluent.parallelconsumer.state.WorkManager;
import io.weir.Broker;
import io.weir.Budget;
import io.weir.Offer;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Offers events with random keys to four Regions. Four consumers poll them in turn, in the order of
 * each key, and ack them one by one. The cost is per event.
 */
public class KeyBenchmark {
  static final String PEER = "parallel-consumer";
  private static final int KEYS = 10_000;
  private static final int CONSUMERS = 4;
  private static final int REGIONS = 4;
  private static final int FROM_EACH_REGION = 250;
  private static final int EVENTS = REGIONS * FROM_EACH_REGION;
  private static final String TOPIC = "topic";

  /** An event, and its number among those of its key. */
  private record Event(int key, long number) {}

  /** What both sides share: the same events, and the counts by which their order is checked. */
  @State(Scope.Thread)
  public abstract static class Side {
    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] offered = new long[KEYS];
    private final long[] received = new long[KEYS];

    abstract void offer();

    /** Returns how many events the consumer got, and acked. */
    abstract int consume(int consumer);

    final Event next(int region) {
      int key = random.nextInt(KEYS / REGIONS) * REGIONS + region;
      return new Event(key, offered[key]++);
    }

    final void receive(Event event) {
      check(event.number == received[event.key]++, "an event is missing or out of order");
    }

    final void cycle() {
      offer();
      for (int left = EVENTS; left > 0; ) {
        int before = left;
        for (int consumer = 0; consumer < CONSUMERS && left > 0; consumer++) {
          left -= consume(consumer);
        }
        check(left < before, "an event is missing");
      }
    }
  }

  /** Weir's side. */
  public static class Weir extends Side {
    private final Broker<Event> broker = Broker.<Event>builder().build();
    private final List<String> regions =
        IntStream.range(0, REGIONS).mapToObj(Shape::regionName).toList();
    private final List<String> consumers = Shape.consumers(CONSUMERS);
    private final Set<String> topics = Set.of(TOPIC);
    private final Budget budget = Budget.of(1 << 20);

    @Setup
    public void open() {
      broker.addTopic(TOPIC, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
      broker.addQueues(TOPIC, regions);
      broker.join(topics, consumers);
    }

    @TearDown
    public void close() {
      check(broker.lag().orElseThrow() == 0, "the lag is off");
      broker.close();
    }

    @Override
    final void offer() {
      for (int region = 0; region < REGIONS; region++) {
        List<Offer<Event>> offers = new ArrayList<>(FROM_EACH_REGION);
        for (int index = 0; index < FROM_EACH_REGION; index++) {
          Event event = next(region);
          offers.add(Offer.of(event, 1_000).withKey(event.key));
        }
        broker.offerAll(TOPIC, regions.get(region), offers);
      }
    }

    @Override
    final int consume(int consumer) {
      Response<Event> response = broker.poll(consumers.get(consumer), topics, budget);
      for (int index = 0; index < response.size(); index++) {
        receive(response.event(index));
        check(broker.ack(response.token(index)).isPresent(), "an ack was stale");
      }
      return response.size();
    }
  }

  /**
   * The work manager of Confluent's parallel-consumer, called as its control thread does, but with
   * no threads, mailbox or commits around it. It hands out work to nobody in particular.
   */
  public static class Peer extends Side {
    private final List<TopicPartition> partitions =
        IntStream.range(0, REGIONS).mapToObj(region -> new TopicPartition(TOPIC, region)).toList();
    private WorkManager<Integer, Event> manager;
    private long offset;

    @Setup
    public void open() {
      MockConsumer<Integer, Event> consumer = new MockConsumer<>("earliest");
      consumer.assign(partitions);
      manager =
          new PCModule<>(
                  ParallelConsumerOptions.<Integer, Event>builder()
                      .consumer(consumer)
                      .ordering(ProcessingOrder.KEY)
                      .build())
              .workManager();
      manager.onPartitionsAssigned(partitions);
    }

    @TearDown
    public void close() {
      check(!manager.hasIncompleteOffsets(), "the lag is off");
    }

    @Override
    final void offer() {
      Map<TopicPartition, List<ConsumerRecord<Integer, Event>>> polled = new HashMap<>();
      for (int region = 0; region < REGIONS; region++) {
        List<ConsumerRecord<Integer, Event>> records = new ArrayList<>(FROM_EACH_REGION);
        for (int index = 0; index < FROM_EACH_REGION; index++) {
          Event event = next(region);
          records.add(new ConsumerRecord<>(TOPIC, region, offset + index, event.key, event));
        }
        polled.put(partitions.get(region), records);
      }
      offset += FROM_EACH_REGION;
      manager.registerWork(
          new EpochAndRecordsMap<>(new ConsumerRecords<>(polled, Map.of()), manager.getPm()));
    }

    @Override
    final int consume(int consumer) {
      List<WorkContainer<Integer, Event>> work = manager.getWorkIfAvailable(EVENTS / CONSUMERS);
      for (WorkContainer<Integer, Event> one : work) {
        receive(one.getCr().value());
        one.onUserFunctionSuccess();
        manager.handleFutureResult(one);
      }
      return work.size();
    }
  }

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public void weir(Weir side) {
    side.cycle();
  }

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public void peer(Peer side) {
    side.cycle();
  }
}
