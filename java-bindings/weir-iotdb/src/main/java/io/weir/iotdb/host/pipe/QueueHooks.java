package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.common.ReceiverHooks;
import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.host.pipe.HostViews.QueueView;
import io.weir.iotdb.pipe.PageRefusedException;
import io.weir.iotdb.pipe.PipeTopic;
import io.weir.iotdb.pipe.SourceEvent;
import io.weir.iotdb.pipe.SourceQueue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** Connects each {@code SubscriptionPrefetchingQueue} of the host to its {@link PipeTopic}. */
public final class QueueHooks {
  private static final Map<Object, PipeTopic> TOPICS = new ConcurrentHashMap<>();

  /**
   * What closed queues still had, by group and topic. A pipe that starts again delivers that; only
   * later does the host say whether the subscription has ended.
   */
  private static final Map<List<String>, Map<String, OptionalLong>> BACKLOGS =
      new ConcurrentHashMap<>();

  private QueueHooks() {}

  /** The queue's topic, or null once the queue is cleaned up. */
  public static PipeTopic topic(Object queue) {
    return TOPICS.get(queue);
  }

  /** {@code pollsPrefetch} is false for a queue that only the host's own thread may fill. */
  public static void open(Object queue, boolean pollsPrefetch) {
    QueueView view = (QueueView) queue;
    SourceQueue source = new HostQueueSource(view, pollsPrefetch);
    BACKLOGS.remove(Arrays.asList(view.weirGroup(), view.weirTopic()));
    TOPICS.put(
        queue,
        PipeTopic.open(
            Wiring.get().groups, view.weirGroup(), view.weirTopic(), source, Wiring.get().pages));
  }

  public static void close(Object queue) {
    PipeTopic topic = TOPICS.remove(queue);
    if (topic != null) {
      QueueView view = (QueueView) queue;
      BACKLOGS.put(Arrays.asList(view.weirGroup(), view.weirTopic()), topic.close());
    }
  }

  public static void unsubscribed(String group, String topic) {
    Map<String, OptionalLong> backlog = BACKLOGS.remove(Arrays.asList(group, topic));
    if (backlog != null) {
      Wiring.get().groups.dropped(group, topic, backlog);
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
