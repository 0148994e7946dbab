package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Wired;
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
  /** What a connection's thread carries from the receiver to the brokers, which take no more. */
  private static final class ThreadState {
    long frameBytes = Long.MAX_VALUE;

    /** Whether the last response came from the host's own brokers. */
    boolean hostAnswered;
  }

  private final ThreadLocal<ThreadState> thread = ThreadLocal.withInitial(ThreadState::new);
  private final Groups groups;
  private final HostFacts host;
  private final Clock clock;

  public ReceiverHooks(Groups groups, HostFacts host, Clock clock) {
    this.groups = groups;
    this.host = host;
    this.clock = clock;
  }

  /** The frame size of the request that this thread serves. */
  public long frameBytes() {
    return thread.get().frameBytes;
  }

  /**
   * Notes the request's frame size and hides it from the receiver, which would nack what it finds
   * too large. Weir has checked each event by then, unless the host serves some topics itself.
   */
  public long takeFrameSize(long frameBytes, Object receiver) {
    // The server has a frame of its own, and never sends more.
    thread.get().frameBytes =
        Math.min(frameBytes, IoTDBDescriptor.getInstance().getConfig().getThriftMaxFrameSize());
    return host.checksSizes() ? frameBytes : Long.MAX_VALUE;
  }

  /**
   * A response is all Weir's or all the host's, so each has the whole frame; they take turns. The
   * host's brokers mark the ends of topics, and serve those of a broker that Weir does not.
   *
   * @return Weir's response if it is Weir's turn and there is one, else null
   */
  public List<SubscriptionEvent> pollBeforeHost(ConsumerConfig consumer, Set<String> topics) {
    if (!thread.get().hostAnswered) {
      return null;
    }
    thread.get().hostAnswered = false;
    List<SubscriptionEvent> events = poll(consumer, topics);
    return events.isEmpty() ? null : events;
  }

  public List<SubscriptionEvent> pollAfterHost(
      ConsumerConfig consumer, Set<String> topics, List<SubscriptionEvent> hosts) {
    thread.get().hostAnswered = !hosts.isEmpty();
    return hosts.isEmpty() ? poll(consumer, topics) : hosts;
  }

  private List<SubscriptionEvent> poll(ConsumerConfig consumer, Set<String> topics) {
    List<SubscriptionEvent> events = new ArrayList<>();
    Optional<Group> group = group(consumer);
    if (group.isPresent()) {
      Poll poll = new Poll(consumer.getConsumerId(), frameBytes(), patienceMs(consumer), clock);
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

  public void checkNames(ConsumerConfig consumer, Set<String> topics) {
    groups.checkNames(consumer.getConsumerId(), topics);
    new NameLimits(host).check(consumer, topics);
  }

  public void unsubscribed(ConsumerConfig consumer) {
    group(consumer).ifPresent(group -> group.consumers().followSubscriptions());
  }

  public void gaveUp(ConsumerConfig consumer, Set<String> topics) {
    if (consumer != null) {
      group(consumer)
          .ifPresent(group -> group.consumers().unsubscribe(consumer.getConsumerId(), topics));
    }
  }

  private Optional<Group> group(ConsumerConfig consumer) {
    return groups.find(consumer.getConsumerGroupId());
  }

  static final class PollAdvice {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static List<SubscriptionEvent> enter(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Argument(1) Set<String> topics) {
      return Wired.get(ReceiverHooks.class).pollBeforeHost(consumer, topics);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) ConsumerConfig consumer,
        @Advice.Argument(1) Set<String> topics,
        @Advice.Enter List<SubscriptionEvent> first,
        @Advice.Return(readOnly = false) List<SubscriptionEvent> events) {
      events =
          first != null
              ? first
              : Wired.get(ReceiverHooks.class).pollAfterHost(consumer, topics, events);
    }
  }

  static final class Subscribe {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Argument(1) Set<String> topics) {
      Wired.get(ReceiverHooks.class).checkNames(consumer, topics);
    }
  }

  /** A consumer that asks for this hands its events back, even if it has been evicted. */
  static final class UnsubscribeRequest {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> consumer,
        @Advice.Argument(0) PipeSubscribeUnsubscribeReq request) {
      Wired.get(ReceiverHooks.class).gaveUp(consumer.get(), request.getTopicNames());
    }
  }

  /** The host also unsubscribes a consumer that has timed out, or whose snapshot has ended. */
  static final class Unsubscribe {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) ConsumerConfig consumer) {
      Wired.get(ReceiverHooks.class).unsubscribed(consumer);
    }
  }
}
