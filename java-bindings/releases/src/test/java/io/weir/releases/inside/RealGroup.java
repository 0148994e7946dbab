package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.QueueStatus;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.weave.Wired;
import io.weir.releases.HostGroup;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.pipe.datastructure.pattern.PrefixTreePattern;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.agent.SubscriptionBrokerAgent;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusLogToTabletConverter;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusRegionRuntimeState;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionCommitManager;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.rpc.subscription.config.ConsumerConstant;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** Calls the host's {@link SubscriptionBrokerAgent} as its receiver and its setup do. */
abstract class RealGroup implements HostGroup {
  /** A multiple of 9, so that a frame of which a budget is nine tenths is a whole number. */
  static final int UNIT_BYTES = 360;

  private static final AtomicInteger OPENED = new AtomicInteger();

  final String name = "group" + OPENED.incrementAndGet();
  final SubscriptionBrokerAgent brokers = SubscriptionAgent.broker();
  private final ConsensusSubscriptionCommitManager commits =
      new ConsensusSubscriptionCommitManager();

  RealGroup(Duration consumerTimeout) {
    SubscriptionConfig.getInstance().evictionTimeoutMs = consumerTimeout.toMillis();
  }

  static int number(String region) {
    return Integer.parseInt(region.replaceAll("\\D", ""));
  }

  ConsumerConfig config(String consumer) {
    return new ConsumerConfig(
        new HashMap<>(
            Map.of(
                ConsumerConstant.CONSUMER_GROUP_ID_KEY,
                name,
                ConsumerConstant.CONSUMER_ID_KEY,
                consumer)));
  }

  @Override
  public Queue bind(String topic, int region) {
    ConsensusLogToTabletConverter converter =
        new ConsensusLogToTabletConverter(new PrefixTreePattern("root"), null, null, "root.db");
    DataRegionId id = new DataRegionId(region);
    Queue queue =
        new RealQueue(
            brokers.bindConsensusPrefetchingQueue(
                name,
                topic,
                "leader-only",
                id,
                new IoTConsensusServerImpl(),
                null,
                converter,
                commits,
                null,
                1,
                0,
                false));
    brokers.applyRuntimeStateForRegion(id, ConsensusRegionRuntimeState.leaderOnly(1, 0, true));
    return queue;
  }

  @Override
  public void unbindByRegion(int region) {
    brokers.unbindByRegion(new DataRegionId(region));
  }

  @Override
  public void rollBack(String topic, int... kept) {
    brokers.rollbackConsensusPrefetchingQueues(
        name,
        topic,
        Arrays.stream(kept)
            .mapToObj(region -> new DataRegionId(region).toString())
            .collect(Collectors.toSet()));
  }

  @Override
  public void setConfigNodeReachable(boolean reachable) {
    commits.reachable = reachable;
  }

  @Override
  public List<Event> poll(String consumer, int budget, String... topics) {
    return brokers
        .poll(config(consumer), Set.of(topics), (long) budget * UNIT_BYTES, Map.of())
        .stream()
        .<Event>map(RealEvent::receive)
        .toList();
  }

  @Override
  public void commit(String consumer, List<Event> events) {
    settle(consumer, events, false);
  }

  @Override
  public void nack(String consumer, List<Event> events) {
    settle(consumer, events, true);
  }

  private void settle(String consumer, List<Event> events, boolean nack) {
    List<SubscriptionCommitContext> contexts =
        events.stream().map(event -> ((RealEvent) event).context()).toList();
    assertEquals(contexts, brokers.commit(config(consumer), contexts, nack));
  }

  @Override
  public Map<Integer, OptionalLong> lagsInWeir(String topic) {
    return queuesInWeir(topic)
        .collect(Collectors.toMap(queue -> number(queue.region()), QueueStatus::lag));
  }

  Stream<QueueStatus> queuesInWeir(String topic) {
    return Optional.ofNullable(Wired.get(Groups.class))
        .flatMap(groups -> groups.find(name))
        .stream()
        .flatMap(group -> group.broker().status().stream())
        .filter(queue -> queue.topic().equals(topic));
  }

  @Override
  public void close() {
    rollBack("a");
    rollBack("b");
    brokers.dropBroker(name);
  }
}
