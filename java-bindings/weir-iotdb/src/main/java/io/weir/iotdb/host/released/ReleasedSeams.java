package io.weir.iotdb.host.released;

import io.weir.iotdb.host.common.CommonSeams;
import io.weir.iotdb.host.common.HostViews.BatchView;
import io.weir.iotdb.host.common.QueueHooks;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** The seams that only IoTDB 2.0.1-beta has. */
public final class ReleasedSeams {
  private static final String ENQUEUE = "enqueueEventToPrefetchingQueue";

  private ReleasedSeams() {}

  public static boolean recognises(Weave weave) {
    return weave.on(CommonSeams.QUEUE).has(ENQUEUE);
  }

  public static void describe(Weave weave) {
    CommonSeams.describe(
        weave, "org.apache.iotdb.db.pipe.extractor.dataregion.IoTDBDataRegionExtractor");
    weave.on(CommonSeams.QUEUE).advise("<init>", 6, Open.class).advise(ENQUEUE, 1, Enqueue.class);
    weave.on(CommonSeams.WRITTEN_FILE).implement(ReleasedEvent.WrittenFileView.class);
    weave.on(CommonSeams.TABLET_BATCH).advise("resetIterator", 0, Rewind.class);
  }

  static final class Open {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      QueueHooks.open(queue, true);
    }
  }

  static final class Enqueue {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This Object queue, @Advice.Argument(0) SubscriptionEvent event) {
      return QueueHooks.offer(queue, new ReleasedEvent(event));
    }
  }

  /** The host also rewinds by itself, when it fails to make a batch's first page. */
  static final class Rewind {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object batch) {
      ReleasedEvent.prepareRereading((BatchView) batch);
    }
  }
}
