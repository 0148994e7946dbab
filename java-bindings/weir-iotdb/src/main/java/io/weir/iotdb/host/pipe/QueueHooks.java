package io.weir.iotdb.host.pipe;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.common.ReceiverHooks;
import io.weir.iotdb.host.pipe.HostViews.QueueView;
import io.weir.iotdb.pipe.PageRefusedException;
import io.weir.iotdb.pipe.PipeTopic;
import io.weir.iotdb.pipe.SourceEvent;
import io.weir.iotdb.pipe.SourceQueue;
import io.weir.iotdb.store.PageStore;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** Connects each {@code SubscriptionPrefetchingQueue} of the host to its {@link PipeTopic}. */
public final class QueueHooks {
  private final Map<SubscriptionPrefetchingQueue, PipeTopic> topics = new ConcurrentHashMap<>();

  /**
   * What closed queues still had, by group and topic. A pipe that starts again delivers that; only
   * later does the host say whether the subscription has ended.
   */
  private final Map<List<String>, Map<String, OptionalLong>> backlogs = new ConcurrentHashMap<>();

  final Extractors extractors = new Extractors();

  private final Groups groups;
  private final PageStore pages;
  private final ReceiverHooks requests;
  private final Function<String, Optional<SourceQueue.Spread>> spreadOfPipe;

  public QueueHooks(
      Groups groups,
      PageStore pages,
      ReceiverHooks requests,
      Function<String, Optional<SourceQueue.Spread>> spreadOfPipe) {
    this.groups = groups;
    this.pages = pages;
    this.requests = requests;
    this.spreadOfPipe = spreadOfPipe;
  }

  /** The queue's topic, or null once the queue is cleaned up. */
  public PipeTopic topic(SubscriptionPrefetchingQueue queue) {
    return topics.get(queue);
  }

  /** {@code pollsPrefetch} is false for a queue that only the host's own thread may fill. */
  public void open(SubscriptionPrefetchingQueue queue, boolean pollsPrefetch) {
    QueueView view = (QueueView) queue;
    SourceQueue source = new HostQueueSource(queue, pollsPrefetch, extractors, spreadOfPipe);
    backlogs.remove(Arrays.asList(view.weirGroup(), view.weirTopic()));
    topics.put(queue, PipeTopic.open(groups, view.weirGroup(), view.weirTopic(), source, pages));
  }

  public void close(SubscriptionPrefetchingQueue queue) {
    PipeTopic topic = topics.remove(queue);
    if (topic != null) {
      QueueView view = (QueueView) queue;
      backlogs.put(Arrays.asList(view.weirGroup(), view.weirTopic()), topic.close());
    }
  }

  public void unsubscribed(String group, String topic) {
    Map<String, OptionalLong> backlog = backlogs.remove(Arrays.asList(group, topic));
    if (backlog != null) {
      groups.dropped(group, topic, backlog);
    }
  }

  void fail(QueueView queue, Throwable cause) {
    groups.find(queue.weirGroup()).ifPresent(group -> group.fail(cause));
  }

  /** Takes a new event from the host; false if the queue is cleaned up. */
  public boolean offer(SubscriptionPrefetchingQueue queue, SourceEvent event) {
    PipeTopic topic = topic(queue);
    if (topic != null) {
      topic.offer(event);
    }
    return topic != null;
  }

  public SubscriptionEvent page(
      SubscriptionPrefetchingQueue queue, String consumer, Object eventId, long offset) {
    try {
      return (SubscriptionEvent)
          topic(queue).page(consumer, eventId, offset, requests.frameBytes());
    } catch (PageRefusedException e) {
      return ((QueueView) queue).weirError("Weir: " + e.getMessage());
    }
  }
}
