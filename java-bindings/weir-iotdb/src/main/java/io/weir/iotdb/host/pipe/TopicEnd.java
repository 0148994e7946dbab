package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.NewerMembers;
import io.weir.iotdb.host.pipe.HostViews.QueueView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.iotdb.db.pipe.event.common.terminate.PipeTerminateEvent;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.pipe.api.event.Event;
import org.apache.iotdb.rpc.subscription.config.TopicConstant;

/**
 * Keeps a snapshot topic of files from ending while some of them are not committed.
 *
 * <p>The host commits a Region's entries in order and its end marker last, which is enough for all
 * other topics. But a file that it writes from filtered rows is numbered after the marker. The
 * markers wait here, and not in the host's stream, where they would hold up the other Regions.
 */
public final class TopicEnd {
  private final Map<Object, Deque<Event>> markersByQueue =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** {@code SubscriptionPrefetchingQueue}, where a tree and a table topic may share a name. */
  public interface ModelView {
    @Reads("tableModel")
    boolean weirTableModel();
  }

  /** {@code SubscriptionTopicAgent} of such a host. */
  public interface ModesView {
    @Calls("getTopicMode")
    String weirMode(String topic, boolean tableModel);
  }

  private final QueueHooks queues;

  TopicEnd(QueueHooks queues) {
    this.queues = queues;
  }

  void describe(Weave weave, String prefetchMethod) {
    weave.wire(this);
    Seams queue =
        weave
            .on(PipeBroker.QUEUE)
            .filterCall(prefetchMethod, 0, "waitedPoll", TopicEnd.class, "postpone");
    if (NewerMembers.has(weave, Names.TOPIC_AGENT, "getTopicMode", 2)) {
      queue.implement(ModelView.class);
      weave.on(Names.TOPIC_AGENT).implement(ModesView.class);
    }
  }

  /**
   * Filters what the host takes from its stream, which it does under the queue's monitor and only
   * when it is in the middle of no file. Null means that nothing came.
   */
  public Event postpone(Event next, SubscriptionPrefetchingQueue queue) {
    if (next instanceof PipeTerminateEvent) {
      markersByQueue.computeIfAbsent(queue, key -> new ArrayDeque<>()).add(next);
    } else if (next != null) {
      return next;
    }
    Deque<Event> markers = markersByQueue.get(queue);
    return markers != null && !markers.isEmpty() && mayEnd(queue) ? markers.poll() : null;
  }

  /** If this threw, the host would go on with the marker that it has just taken. */
  private boolean mayEnd(SubscriptionPrefetchingQueue host) {
    QueueView queue = (QueueView) host;
    try {
      // In the order in which entries move, so that none is missed on its way.
      return !isSnapshot(queue) || (hasNoEntries(queue) && !queues.topic(host).holdsEvents());
    } catch (RuntimeException | LinkageError e) {
      queues.fail(queue, e);
      return false;
    }
  }

  private static boolean isSnapshot(QueueView queue) {
    Object topics = SubscriptionAgent.topic();
    return TopicConstant.MODE_SNAPSHOT_VALUE.equalsIgnoreCase(
        queue instanceof ModelView
            ? ((ModesView) topics).weirMode(queue.weirTopic(), ((ModelView) queue).weirTableModel())
            : SubscriptionAgent.topic().getTopicMode(queue.weirTopic()));
  }

  private static boolean hasNoEntries(QueueView queue) {
    return queue.weirInput().weirPending().isEmpty()
        && queue.weirBatches().weirOpenBatches().isEmpty();
  }
}
