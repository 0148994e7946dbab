package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import io.weir.Broker;
import io.weir.Budget;
import io.weir.Offer;
import io.weir.PollRequest;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The queue's cycle through {@link Broker}, by name and with payloads. The cost is per event. */
@State(Scope.Thread)
public class BrokerBenchmark {
  private static final int BATCH = 64;
  private static final int EVENT_BYTES = 1_000;
  private static final String TOPIC = "topic";
  private static final String REGION = "region";

  private record Payload(long number) {}

  private final Broker<Payload> broker = Broker.<Payload>builder().build();
  private final Set<String> topics = Set.of(TOPIC);
  private final Budget budget = Budget.of(1 << 20);
  private final List<Offer<Payload>> offers = new ArrayList<>();
  private final Response<Payload> reused = new Response<>();
  private long offered;
  private long received;

  @Setup
  public void open() {
    broker.addTopic(TOPIC, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
    broker.addQueue(TOPIC, REGION);
  }

  @TearDown
  public void close() {
    check(offered == received && broker.lag().orElseThrow() == 0, "the lag is off");
    broker.close();
  }

  /** As the README shows it. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void oneByOne() {
    for (int index = 0; index < BATCH; index++) {
      broker.offer(TOPIC, REGION, new Payload(offered++), EVENT_BYTES, 1);
    }
    // A new consumer's first responses are paced, so a batch can take several polls.
    while (received < offered) {
      Response<Payload> response = broker.poll("consumer", topics, budget);
      check(response.size() > 0, "an event is missing");
      for (int index = 0; index < response.size(); index++) {
        check(response.event(index).number == received++, "an event is out of order");
        check(broker.ack(response.token(index)).isPresent(), "an ack was stale");
      }
    }
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void inBatches() {
    offers.clear();
    for (int index = 0; index < BATCH; index++) {
      offers.add(Offer.of(new Payload(offered++), EVENT_BYTES));
    }
    broker.offerAll(TOPIC, REGION, offers);
    while (received < offered) {
      broker.poll(new PollRequest("consumer", topics, budget), reused);
      for (int index = 0; index < reused.size(); index++) {
        check(reused.event(index).number == received++, "an event is out of order");
      }
      check(reused.size() > 0 && broker.ack(reused) == reused.size(), "an event is missing");
    }
  }
}
