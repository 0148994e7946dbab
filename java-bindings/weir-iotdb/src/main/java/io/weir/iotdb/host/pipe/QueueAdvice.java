package io.weir.iotdb.host.pipe;

import io.weir.iotdb.pipe.PipeTopic;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/**
 * What is inlined into the host's pipe queues. Their own collections of prefetched and in-flight
 * events stay empty, so the host neither recycles nor discards anything.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
final class QueueAdvice {
  private QueueAdvice() {}

  static final class Open {
    @Advice.OnMethodExit
    static void exit(@Advice.This SubscriptionPrefetchingQueue queue) {
      Wired.get(QueueHooks.class).open(queue, true);
    }
  }

  /** Back-pressure: an event cannot be refused once it is made. */
  static final class Throttle {
    @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
    static PipeTopic enter(@Advice.This SubscriptionPrefetchingQueue queue) {
      PipeTopic topic = Wired.get(QueueHooks.class).topic(queue);
      return topic != null && topic.beginPrefetch() ? topic : null;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Enter PipeTopic topic) {
      if (topic != null) {
        topic.endPrefetch();
      }
    }
  }

  static final class ReadPage {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) SubscriptionCommitContext eventId,
        @Advice.Argument(2) long offset,
        @Advice.Return(readOnly = false) SubscriptionEvent page) {
      page = Wired.get(QueueHooks.class).page(queue, consumer, eventId, offset);
    }
  }

  static final class Ack {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) SubscriptionCommitContext eventId,
        @Advice.Return(readOnly = false) boolean accepted) {
      accepted = Wired.get(QueueHooks.class).topic(queue).ack(consumer, eventId);
    }
  }

  static final class Nack {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) SubscriptionCommitContext eventId,
        @Advice.Return(readOnly = false) boolean accepted) {
      accepted = Wired.get(QueueHooks.class).topic(queue).nack(consumer, eventId);
    }
  }

  static final class Renew {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) SubscriptionCommitContext eventId,
        @Advice.Return(readOnly = false) boolean renewed) {
      renewed = Wired.get(QueueHooks.class).topic(queue).renew(consumer, eventId);
    }
  }

  static final class CleanUp {
    @Advice.OnMethodEnter
    static void enter(@Advice.This SubscriptionPrefetchingQueue queue) {
      Wired.get(QueueHooks.class).close(queue);
    }
  }

  static final class Unsubscribed {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group, @Advice.Argument(1) String topic) {
      Wired.get(QueueHooks.class).unsubscribed(group, topic);
    }
  }

  static final class CountEntries {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Return(readOnly = false) int count) {
      PipeTopic topic = Wired.get(QueueHooks.class).topic(queue);
      count += topic == null ? 0 : topic.entries();
    }
  }

  static final class CountPrefetched {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Return(readOnly = false) int count) {
      PipeTopic topic = Wired.get(QueueHooks.class).topic(queue);
      count += topic == null ? 0 : topic.prefetchedEvents();
    }
  }

  static final class CountUncommitted {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Return(readOnly = false) long count) {
      PipeTopic topic = Wired.get(QueueHooks.class).topic(queue);
      count += topic == null ? 0 : topic.uncommittedEvents();
    }
  }
}
