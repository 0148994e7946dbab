package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Poll;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.conf.IoTDBDescriptor;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.rpc.subscription.payload.request.PipeSubscribeUnsubscribeReq;

/** Takes polls and subscriptions from the host's receiver to the groups. */
public final class ReceiverHooks {
  private static final ThreadLocal<Long> FRAME_BYTES =
      ThreadLocal.withInitial(() -> Long.MAX_VALUE);

  /** Whether this connection's last response came from the host's own brokers. */
  private static final ThreadLocal<Boolean> HOST_ANSWERED = ThreadLocal.withInitial(() -> false);

  private ReceiverHooks() {}

  /** The frame size of the request that this thread serves. */
  public static long frameBytes() {
    return FRAME_BYTES.get();
  }

  /**
   * Notes the request's frame size and hides it from the receiver, which would nack what it finds
   * too large. Weir has checked each event by then, unless the host serves some topics itself.
   */
  public static long takeFrameSize(long frameBytes, Object receiver) {
    // The server has a frame of its own, and never sends more.
    FRAME_BYTES.set(
        Math.min(frameBytes, IoTDBDescriptor.getInstance().getConfig().getThriftMaxFrameSize()));
    return Wiring.get().facts.checksSizes() ? frameBytes : Long.MAX_VALUE;
  }

  /**
   * A response is all Weir's or all the host's, so each has the whole frame; they take turns. The
   * host's brokers mark the ends of topics, and serve those of a broker that Weir does not.
   *
   * @return Weir's response if it is Weir's turn and there is one, else null
   */
  public static List<SubscriptionEvent> pollBeforeHost(
      ConsumerConfig consumer, Set<String> topics) {
    if (!HOST_ANSWERED.get()) {
      return null;
    }
    HOST_ANSWERED.set(false);
    List<SubscriptionEvent> events = poll(consumer, topics);
    return events.isEmpty() ? null : events;
  }

  public static List<SubscriptionEvent> pollAfterHost(
      ConsumerConfig consumer, Set<String> topics, List<SubscriptionEvent> hosts) {
    HOST_ANSWERED.set(!hosts.isEmpty());
    return hosts.isEmpty() ? poll(consumer, topics) : hosts;
  }

  private static List<SubscriptionEvent> poll(ConsumerConfig consumer, Set<String> topics) {
    List<SubscriptionEvent> events = new ArrayList<>();
    Optional<Group> group = group(consumer);
    if (group.isPresent()) {
      Poll poll =
          new Poll(
              consumer.getConsumerId(), frameBytes(), patienceMs(consumer), Wiring.get().clock);
      group.get().poll(poll, topics).forEach(event -> events.add((SubscriptionEvent) event));
    }
    return events;
  }

  /** The client gives up at the end of its poll, or of its socket's timeout if that has one. */
  private static long patienceMs(ConsumerConfig consumer) {
    long pollMs = Math.max(0, SubscriptionAgent.receiver().remainingMs());
    long socketMs = consumer.getLongOrDefault("connection-timeout-ms", 0);
    return socketMs > 0 ? Math.min(pollMs, socketMs) : pollMs;
  }

  public static void unsubscribed(ConsumerConfig consumer) {
    group(consumer).ifPresent(group -> group.consumers().followSubscriptions());
  }

  public static void gaveUp(ConsumerConfig consumer, Set<String> topics) {
    if (consumer != null) {
      group(consumer)
          .ifPresent(group -> group.consumers().unsubscribe(consumer.getConsumerId(), topics));
    }
  }

  private static Optional<Group> group(ConsumerConfig consumer) {
    return Wiring.get().groups.find(consumer.getConsumerGroupId());
  }

  static final class PollAdvice {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static List<SubscriptionEvent> enter(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Argument(1) Set<String> topics) {
      return pollBeforeHost(consumer, topics);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) ConsumerConfig consumer,
        @Advice.Argument(1) Set<String> topics,
        @Advice.Enter List<SubscriptionEvent> first,
        @Advice.Return(readOnly = false) List<SubscriptionEvent> events) {
      events = first != null ? first : pollAfterHost(consumer, topics, events);
    }
  }

  static final class Subscribe {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Argument(1) Set<String> topics) {
      Wiring.get().groups.checkNames(consumer.getConsumerId(), topics);
      NameLimits.check(consumer, topics);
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
