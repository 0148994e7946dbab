package io.weir.iotdb.host.pipe;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.common.ReceiverHooks;
import io.weir.iotdb.host.pipe.HostViews.QueueView;
import io.weir.iotdb.pipe.PageRefusedException;
import io.weir.iotdb.pipe.PageStore;
import io.weir.iotdb.pipe.PipeTopic;
import io.weir.iotdb.pipe.SourceEvent;
import io.weir.iotdb.pipe.SourceQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** Connects each {@code SubscriptionPrefetchingQueue} of the host to its {@link PipeTopic}. */
public final class QueueHooks {
  private static final Map<Object, PipeTopic> TOPICS = new ConcurrentHashMap<>();
  private static final PageStore PAGES =
      new PageStore(Groups.options().replayMemoryBytes(), Groups.options().spillDir());

  private QueueHooks() {}

  /** The queue's topic, or null once the queue is cleaned up. */
  public static PipeTopic topic(Object queue) {
    return TOPICS.get(queue);
  }

  /** {@code pollsPrefetch} is false for a queue that only the host's own thread may fill. */
  public static void open(Object queue, boolean pollsPrefetch) {
    QueueView view = (QueueView) queue;
    SourceQueue source = new HostQueueSource(view, pollsPrefetch);
    TOPICS.put(queue, PipeTopic.open(view.weirGroup(), view.weirTopic(), source, PAGES));
  }

  public static void close(Object queue) {
    PipeTopic topic = TOPICS.remove(queue);
    if (topic != null) {
      topic.close();
    }
  }

  /** Takes a new event from the host; false if the queue is cleaned up. */
  public static boolean offer(Object queue, SourceEvent event) {
    PipeTopic topic = topic(queue);
    if (topic != null) {
      topic.offer(event);
    }
    return topic != null;
  }

  public static SubscriptionEvent page(Object queue, String consumer, Object eventId, long offset) {
    try {
      return (SubscriptionEvent)
          topic(queue).page(consumer, eventId, offset, ReceiverHooks.frameBytes());
    } catch (PageRefusedException e) {
      return ((QueueView) queue).weirError("Weir: " + e.getMessage());
    }
  }
}
