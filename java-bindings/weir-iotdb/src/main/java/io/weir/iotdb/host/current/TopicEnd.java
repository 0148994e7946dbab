package io.weir.iotdb.host.current;

import io.weir.iotdb.host.common.CommonSeams;
import io.weir.iotdb.host.common.HostViews.QueueView;
import io.weir.iotdb.host.common.QueueHooks;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import org.apache.iotdb.db.pipe.event.common.terminate.PipeTerminateEvent;
import org.apache.iotdb.pipe.api.event.Event;

/**
 * Keeps a snapshot topic from ending while Weir holds events of it. These hosts go by their own
 * collections of events, which are now always empty.
 */
public final class TopicEnd {
  private static final String AWAIT_DRAINING = "tryCommitCurrentTerminateEvent";

  /** {@code SubscriptionBlockingPendingQueue}. */
  public interface OfferView {
    void directOffer(Event event);
  }

  private TopicEnd() {}

  static void describe(Weave weave) {
    Seams queue = weave.on(CommonSeams.QUEUE);
    if (queue.has(AWAIT_DRAINING)) {
      queue.filterCall(AWAIT_DRAINING, 0, "isEmpty", TopicEnd.class, "isDrained");
    } else {
      queue.filterCall("tryPrefetchV2", 0, "waitedPoll", TopicEnd.class, "postponeEnd");
      weave.on(CommonSeams.INPUT).implement(OfferView.class);
    }
  }

  public static boolean isDrained(boolean empty, Object queue) {
    return empty && !QueueHooks.topic(queue).holdsEvents();
  }

  /**
   * 2.0.10 commits the end as soon as it meets it. The files that it has written from tablets are
   * numbered after the end, so they do not hold that commit back.
   */
  public static Event postponeEnd(Event next, Object queue) {
    QueueView view = (QueueView) queue;
    // Batches first: one is still open when its events are offered.
    if (next instanceof PipeTerminateEvent
        && !isDrained(view.weirBatches().weirOpenBatches().isEmpty(), queue)) {
      ((OfferView) view.weirInput()).directOffer(next);
      return null;
    }
    return next;
  }
}
