package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.common.NewerMembers;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingTabletQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** The seams of the releases whose events are {@link ChainedEvent}s: all but 2.0.1-beta. */
final class ChainedSeams {
  private static final String FILE_PREFETCH = "tryPrefetchV2";

  private ChainedSeams() {}

  static void describe(Weave weave, QueueHooks queues) {
    weave.wire(new ChainedEvent.Arrivals(queues));
    Seams queue = weave.on(PipeBroker.QUEUE).advise("prefetchEvent", 1, Enqueue.class);
    if (NewerMembers.has(weave, PipeBroker.QUEUE, "executePrefetchV2")) {
      queue
          .advise("<init>", 6, OpenWithFileThread.class)
          .skip("pollV2", 2)
          .advise(FILE_PREFETCH, 0, QueueAdvice.Throttle.class);
      new TopicEnd(queues).describe(weave, FILE_PREFETCH);
    } else {
      queue.advise("<init>", 6, QueueAdvice.Open.class);
    }

    weave.on(PipeBroker.TABLET_BATCH).implement(ChainedEvent.TabletBatchView.class);
  }

  /** These hosts fill a queue of files from their own thread, by a different method. */
  static final class OpenWithFileThread {
    @Advice.OnMethodExit
    static void exit(@Advice.This SubscriptionPrefetchingQueue queue) {
      Wired.get(QueueHooks.class).open(queue, queue instanceof SubscriptionPrefetchingTabletQueue);
    }
  }

  static final class Enqueue {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Argument(0) SubscriptionEvent event) {
      return Wired.get(ChainedEvent.Arrivals.class).arrive(queue, event);
    }
  }
}
