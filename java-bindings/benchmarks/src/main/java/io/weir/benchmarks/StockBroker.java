package io.weir.benchmarks;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.FixedValue;
import org.objenesis.ObjenesisHelper;

/**
 * IoTDB's own consensus broker, from the jars on the class path, over queues that cost nothing: a
 * subclass of its queue, made without the constructor, whose poll returns a constant.
 */
final class StockBroker {
  static final String CLASS_NAME =
      "org.apache.iotdb.db.subscription.broker.ConsensusSubscriptionBroker";
  private static final String QUEUE =
      "org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue";
  private static final String EVENT = "org.apache.iotdb.db.subscription.event.SubscriptionEvent";
  private static final String REGION_ID = "org.apache.iotdb.commons.consensus.DataRegionId";

  private final MethodHandle poll;

  StockBroker(int regions) throws ReflectiveOperationException {
    Class<?> type = Class.forName(CLASS_NAME);
    Object broker = type.getConstructor(String.class).newInstance("group");
    @SuppressWarnings("unchecked")
    Map<String, Object> queuesByTopic =
        (Map<String, Object>) field(type, "topicNameToConsensusPrefetchingQueues").get(broker);
    queuesByTopic.put(PollBenchmark.TOPIC, queues(regions));
    MethodType signature = MethodType.methodType(List.class, String.class, Set.class, long.class);
    poll = MethodHandles.publicLookup().findVirtual(type, "poll", signature).bindTo(broker);
  }

  List<?> poll(String consumer, Set<String> topics, long maxBytes) throws Throwable {
    return (List<?>) poll.invokeExact(consumer, topics, maxBytes);
  }

  private static List<Object> queues(int regions) throws ReflectiveOperationException {
    Class<?> eventType =
        new ByteBuddy()
            .subclass(Class.forName(EVENT))
            .method(named("getCurrentResponseSize"))
            .intercept(FixedValue.value(PollBenchmark.EVENT_BYTES))
            .make()
            .load(StockBroker.class.getClassLoader())
            .getLoaded();
    Class<?> queueType =
        new ByteBuddy()
            .subclass(Class.forName(QUEUE))
            .method(named("poll"))
            .intercept(FixedValue.value(ObjenesisHelper.newInstance(eventType)))
            .method(named("getLag"))
            .intercept(FixedValue.value(1L))
            // Nothing to borrow, which is the least work for 2.0.12.
            .method(named("getPrefetchedEventCount"))
            .intercept(FixedValue.value(0))
            .make()
            .load(eventType.getClassLoader())
            .getLoaded();
    List<Object> queues = new CopyOnWriteArrayList<>();
    for (int region = 0; region < regions; region++) {
      Object queue = ObjenesisHelper.newInstance(queueType);
      Object id = Class.forName(REGION_ID).getConstructor(int.class).newInstance(region);
      field(Class.forName(QUEUE), "consensusGroupId").set(queue, id);
      queues.add(queue);
    }
    return queues;
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
