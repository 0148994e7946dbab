package io.weir.iotdb.ops;

import io.weir.Broker;
import io.weir.Budget;
import io.weir.Offer;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.broker.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Topic "orders", split by device, with one Region that "ann" owns. Each event has two rows. */
public final class SampleDevices implements Topic {
  private static final String TOPIC = "orders";
  private static final String REGION = "DataRegion[1]";
  private static final Budget BUDGET = Budget.of(900).withHardLimit(1000).withMaxEvents(1);

  private final Map<Long, Long> failures = new TreeMap<>();
  private final Broker<Object> broker;

  public SampleDevices(SampleGroups groups, String group) {
    broker = groups.open(group, TOPIC, TopicMode.EXCLUSIVE, Storage.BUILT_IN, this).broker();
    broker.configure("max-attempts", "unlimited");
    broker.configure("borrow-after-ms", "0");
    broker.addQueue(TOPIC, REGION);
    poll("ann");
  }

  /** One device is parked, one is blocked, and three fail. */
  public void stuck() {
    offer("root.a.parked", 10);
    broker.reject(poll("ann").token(0));
    fail("root.a.flaky", 1);
    fail(SampleNode.ODD_NAME, 5);
    fail("root.a.bad", 3);
    offer("root.a.large", 5000);
    poll("ann");
  }

  /** "ann" and "bob" each work on one of two devices with that many events, and "cat" on none. */
  public void shared(int events) {
    for (int event = 0; event < events; event++) {
      offer("root.a.one", 10);
      offer("root.a.two", 10);
    }
    Stream.of("ann", "bob", "cat").forEach(this::poll);
  }

  private void fail(String device, long times) {
    failures.put(offer(device, 10), times);
    for (int attempt = 1; attempt <= times; attempt++) {
      broker.nackWithDelay(poll("ann").token(0), attempt < times ? 0 : TimeUnit.HOURS.toMillis(1));
    }
  }

  private long offer(String device, long sizeBytes) {
    return broker.offer(
        TOPIC, REGION, Offer.<Object>of(device, sizeBytes).withKey(device.hashCode()));
  }

  private Response<Object> poll(String consumer) {
    return broker.poll(consumer, Collections.singleton(TOPIC), BUDGET);
  }

  @Override
  public boolean followsLeaders() {
    return true;
  }

  @Override
  public Optional<EventRows> rowsOf(String region, long eventId) {
    long failed = failures.getOrDefault(eventId, 0L);
    return broker
        .peek(TOPIC, region, eventId)
        .map(device -> new EventRows(Optional.of((String) device), OptionalLong.of(2), 1, failed));
  }

  @Override
  public List<Long> failingEvents(String region) {
    return new ArrayList<>(failures.keySet());
  }
}
