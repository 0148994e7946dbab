package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import io.weir.Backlog;
import io.weir.Broker;
import io.weir.Budget;
import io.weir.HostQueue;
import io.weir.PollRequest;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * Decides one poll, by name, for each consumer in turn. There are as many Regions as consumers,
 * each always has an event, and a poll takes one from each Region owned, as the stock broker does.
 */
public class PollBenchmark {
  static final String TOPIC = "topic";
  static final int EVENT_BYTES = 1_000;
  private static final long BUDGET_BYTES = 60_397_977;

  /** A host's queue that costs nothing. Its event is itself. */
  private static final class Endless implements HostQueue<Object> {
    @Override
    public void report(Backlog backlog) {
      backlog.ready(1);
    }

    @Override
    public Object take(PollRequest request) {
      return this;
    }

    @Override
    public long sizeBytes(Object event) {
      return EVENT_BYTES;
    }

    @Override
    public boolean putBack(String consumer, Object event) {
      throw new IllegalStateException("wrong result: an event was refused");
    }

    @Override
    public void nack(String consumer, Object event) {
      throw new IllegalStateException("wrong result: an event was nacked");
    }
  }

  /** One thread's consumers. */
  @State(Scope.Thread)
  public static class Pollers {
    private final Set<String> topics = new HashSet<>(List.of(TOPIC));
    private final Budget budget = Budget.of(BUDGET_BYTES).withOnePerRegion();
    private final Response<Object> response = new Response<>();
    private int turn;

    @Setup
    public void spreadOut(ThreadParams thread) {
      turn = thread.getThreadIndex() * 20;
    }

    String next(String[] consumers) {
      turn = turn + 1 < consumers.length ? turn + 1 : 0;
      return consumers[turn];
    }
  }

  /** A broker of one thread's own. */
  @State(Scope.Thread)
  public static class Own {
    @Param("40")
    public int size;

    private Broker<Object> broker;
    private String[] consumers;

    @Setup
    public void open() {
      broker = Broker.builder().build();
      broker.addTopic(TOPIC, TopicMode.EXCLUSIVE, Storage.HOST);
      consumers = Shape.consumers(size).toArray(String[]::new);
      broker.join(Set.of(TOPIC), List.of(consumers));
      for (int n = 0; n < size; n++) {
        broker.bind(TOPIC, Shape.regionName(n), new Endless());
      }
    }

    @TearDown
    public void close() {
      check(
          broker.status().stream().map(queue -> queue.owner().orElseThrow()).distinct().count()
              == size,
          "a consumer is idle");
      broker.close();
    }

    int poll(Pollers pollers) {
      PollRequest request =
          new PollRequest(pollers.next(consumers), pollers.topics, pollers.budget);
      return broker.poll(request, pollers.response).size();
    }
  }

  /** One broker for all threads. */
  @State(Scope.Benchmark)
  public static class Common extends Own {}

  /** IoTDB's broker. */
  @State(Scope.Thread)
  public static class Stock {
    @Param("40")
    public int size;

    private StockBroker broker;
    private String[] consumers;

    @Setup
    public void open(Pollers pollers) throws Throwable {
      broker = new StockBroker(size);
      consumers = Shape.consumers(size).toArray(String[]::new);
      round(pollers);
    }

    @TearDown
    public void checkRound(Pollers pollers) throws Throwable {
      check(round(pollers) == size, "a round of polls did not serve each Region once");
    }

    private int round(Pollers pollers) throws Throwable {
      int events = 0;
      for (String consumer : consumers) {
        events += broker.poll(consumer, pollers.topics, BUDGET_BYTES).size();
      }
      return events;
    }
  }

  @Benchmark
  public void weir(Own own, Pollers pollers) {
    check(own.poll(pollers) == 1, "a poll did not give one event");
  }

  @Benchmark
  public List<?> stock(Stock stock, Pollers pollers) throws Throwable {
    return stock.broker.poll(pollers.next(stock.consumers), pollers.topics, BUDGET_BYTES);
  }

  @Benchmark
  public long emptyCall() {
    return Budget.nineTenthsOf(0).bytes();
  }

  @Benchmark
  @Threads(2)
  public void twoGroups(Own own, Pollers pollers) {
    weir(own, pollers);
  }

  /** Two threads may meet at one consumer; the later poll then finds its Region in other hands. */
  @Benchmark
  @Threads(2)
  public void oneGroup(Common common, Pollers pollers) {
    check(common.poll(pollers) <= 1, "a poll gave more than one event");
  }
}
