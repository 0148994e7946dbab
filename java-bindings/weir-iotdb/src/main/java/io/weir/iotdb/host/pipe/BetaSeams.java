package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.pipe.HostViews.BatchView;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** The seams that only IoTDB 2.0.1-beta has. */
final class BetaSeams {
  private static final String ENQUEUE = "enqueueEventToPrefetchingQueue";
  private static final String BATCH =
      "org.apache.iotdb.db.subscription.event.batch.SubscriptionPipeEventBatch";

  private BetaSeams() {}

  static boolean recognises(Weave weave) {
    return weave.on(PipeBroker.QUEUE).has(ENQUEUE);
  }

  static void describe(Weave weave) {
    weave
        .on(PipeBroker.QUEUE)
        .advise("<init>", 6, QueueAdvice.Open.class)
        .advise(ENQUEUE, 1, Enqueue.class);
    weave.on(Names.EVENT).implement(BetaEvent.OldEventView.class);
    weave.on(BATCH).implement(BetaEvent.OldBatchView.class);
    weave.on(PipeBroker.WRITTEN_FILE).implement(BetaEvent.WrittenFileView.class);
    weave.on(PipeBroker.TABLET_BATCH).advise("resetIterator", 0, Rewind.class);
  }

  static final class Enqueue {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.Argument(0) SubscriptionEvent event) {
      return Wired.get(QueueHooks.class).offer(queue, new BetaEvent(event));
    }
  }

  /** The host also rewinds by itself, when it fails to make a batch's first page. */
  static final class Rewind {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object batch) {
      BetaEvent.prepareRereading((BatchView) batch);
    }
  }
}
