package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Frames;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Poll;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.rpc.subscription.payload.request.PipeSubscribeUnsubscribeReq;

/** Takes polls and partings from the host's receiver to the groups. */
public final class ReceiverHooks {
  private static final ThreadLocal<Long> FRAME_BYTES =
      ThreadLocal.withInitial(() -> Long.MAX_VALUE);

  private ReceiverHooks() {}

  /** The frame size of the request that this thread serves. */
  static long frameBytes() {
    return FRAME_BYTES.get();
  }

  /**
   * Notes the request's frame size and hides it from the receiver, which would nack what it finds
   * too large. Weir has checked each event by then.
   */
  public static long takeFrameSize(long frameBytes, Object receiver) {
    FRAME_BYTES.set(frameBytes);
    return Long.MAX_VALUE;
  }

  /** Adds Weir's response to the host's own events, which only mark the ends of topics. */
  public static List<SubscriptionEvent> poll(
      ConsumerConfig consumer,
      Set<String> topics,
      Map<String, ?> progress,
      List<SubscriptionEvent> hosts)
      throws IOException {
    Optional<Group> group = Groups.find(consumer.getConsumerGroupId());
    if (!group.isPresent()) {
      return hosts;
    }
    long usedBytes = 0;
    for (SubscriptionEvent event : hosts) {
      usedBytes += Frames.sizeOf(event.getCurrentResponseSize());
    }
    Poll poll =
        new Poll(
            consumer.getConsumerId(),
            progress,
            frameBytes(),
            SubscriptionAgent.receiver().remainingMs());
    List<SubscriptionEvent> events = new ArrayList<>(hosts);
    for (Object event : group.get().poll(poll, topics, usedBytes)) {
      events.add((SubscriptionEvent) event);
    }
    return events;
  }

  public static void leave(ConsumerConfig consumer) {
    if (consumer != null) {
      group(consumer).ifPresent(group -> group.leave(consumer.getConsumerId()));
    }
  }

  public static void evict(ConsumerConfig consumer) {
    group(consumer).ifPresent(group -> group.evict(consumer.getConsumerId()));
  }

  public static void unsubscribed(ConsumerConfig consumer) {
    group(consumer).ifPresent(Group::followSubscriptions);
  }

  public static void gaveUp(ConsumerConfig consumer, Set<String> topics) {
    if (consumer != null) {
      group(consumer).ifPresent(group -> group.unsubscribe(consumer.getConsumerId(), topics));
    }
  }

  private static Optional<Group> group(ConsumerConfig consumer) {
    return Groups.find(consumer.getConsumerGroupId());
  }

  /** The progress is null on hosts whose polls carry none. */
  static final class PollAdvice {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) ConsumerConfig consumer,
        @Advice.Argument(1) Set<String> topics,
        @Advice.Argument(value = 3, optional = true) Map<String, ?> progress,
        @Advice.Return(readOnly = false) List<SubscriptionEvent> events)
        throws IOException {
      events = poll(consumer, topics, progress, events);
    }
  }

  /** A close request. */
  static final class Close {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("consumerConfigThreadLocal") ThreadLocal<ConsumerConfig> consumer) {
      leave(consumer.get());
    }
  }

  /** Follows a close request, which has left nothing to evict, or the host's own timeout. */
  static final class Drop {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) ConsumerConfig consumer) {
      evict(consumer);
    }
  }

  static final class Subscribe {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Argument(1) Set<String> topics) {
      Groups.checkNames(consumer.getConsumerId(), topics);
    }
  }

  /** A consumer that asks for this hands its events back, even if it has been evicted. */
  static final class UnsubscribeRequest {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("consumerConfigThreadLocal") ThreadLocal<ConsumerConfig> consumer,
        @Advice.Argument(0) PipeSubscribeUnsubscribeReq request) {
      gaveUp(consumer.get(), request.getTopicNames());
    }
  }

  /** The host also unsubscribes a consumer that has timed out, or whose snapshot has ended. */
  static final class Unsubscribe {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) ConsumerConfig consumer) {
      unsubscribed(consumer);
    }
  }
}
