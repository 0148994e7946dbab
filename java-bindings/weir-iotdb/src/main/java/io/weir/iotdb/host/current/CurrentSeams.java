package io.weir.iotdb.host.current;

import io.weir.iotdb.host.common.CommonSeams;
import io.weir.iotdb.host.common.QueueAdvice;
import io.weir.iotdb.host.common.QueueHooks;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingTabletQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** The pipe seams of IoTDB 2.0.10 and of the consensus host. */
public final class CurrentSeams {
  private static final String RENEW = "refreshInFlightEventLeaseInternal";

  private CurrentSeams() {}

  public static void describe(Weave weave) {
    CommonSeams.describe(weave, "org.apache.iotdb.db.pipe.source.dataregion.IoTDBDataRegionSource");
    Seams queue =
        weave
            .on(CommonSeams.QUEUE)
            .advise("<init>", 6, Open.class)
            .advise("prefetchEvent", 1, Enqueue.class)
            .advise("pollV2", 2, QueueAdvice.Skip.class)
            .advise("tryPrefetchV2", 0, QueueAdvice.Throttle.class);
    if (queue.has(RENEW)) {
      CommonSeams.replace(queue, RENEW, 2, Renew.class);
    }
    queue.filterCall("tryPrefetchV2", 0, "waitedPoll", TopicEnd.class, "postpone");
    weave.on(CommonSeams.EVENT).implement(CurrentEvent.SettleView.class);
    weave.on(CommonSeams.TABLET_BATCH).implement(CurrentEvent.TabletBatchView.class);
  }

  static final class Open {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      // These hosts fill a queue of files from their own thread, by a different method.
      QueueHooks.open(queue, queue instanceof SubscriptionPrefetchingTabletQueue);
    }
  }

  static final class Enqueue {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This Object queue, @Advice.Argument(0) SubscriptionEvent event) {
      return CurrentEvent.arrive(queue, event);
    }
  }

  @SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
  static final class Renew {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object queue,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) Object eventId,
        @Advice.Return(readOnly = false) boolean renewed) {
      renewed = QueueHooks.topic(queue).renew(consumer, eventId);
    }
  }
}
