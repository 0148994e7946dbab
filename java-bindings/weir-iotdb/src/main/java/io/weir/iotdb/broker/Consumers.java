package io.weir.iotdb.broker;

import io.weir.Broker;
import io.weir.ConsumerStatus;
import io.weir.GroupFailedException;
import io.weir.NotFoundException;
import io.weir.WeirException;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/** Tells a group's broker what the host sees of its consumers, besides their polls. */
public final class Consumers {
  private final Group group;
  private final Broker<Object> broker;
  private final HostFacts host;

  Consumers(Group group, HostFacts host) {
    this.group = group;
    this.broker = group.broker();
    this.host = host;
  }

  public void beat(String consumer) {
    tell(() -> broker.heartbeat(consumer));
  }

  /** The consumer has a new connection, and may never have got what was sent over the old one. */
  public void connected(String consumer) {
    tell(() -> broker.release(consumer, false));
  }

  /** The consumer closed in good order: its Regions and events go to others at once. */
  public void leave(String consumer) {
    tell(() -> broker.leave(consumer));
  }

  /**
   * The consumer is gone without a word: likewise.
   *
   * @param dead whether it is known to have died, so that its events may have been the cause
   */
  public void lose(String consumer, boolean dead) {
    tell(
        () -> {
          broker.evict(consumer);
          broker.release(consumer, dead);
        });
  }

  /** Whether the consumer has worked through its responses when it polls again. */
  public void setDoneAtPoll(String consumer, boolean done) {
    tell(() -> broker.setDoneAtPoll(consumer, done));
  }

  /** The events that the consumer holds; empty if it is not known here. */
  public OptionalLong heldBy(String consumer) {
    try {
      return OptionalLong.of(broker.consumer(consumer).leased());
    } catch (NotFoundException forgotten) {
      return OptionalLong.empty();
    }
  }

  /** The topics that the consumer is live for, or else all that it subscribes to. */
  public Set<String> topicsOf(String consumer) {
    Set<String> topics = new HashSet<>();
    tell(() -> topics.addAll(broker.consumer(consumer).topics()));
    return topics.isEmpty() ? host.subscribedTopics(group.name(), consumer) : topics;
  }

  /** The consumer gave those topics up in good order. */
  public void unsubscribe(String consumer, Set<String> topics) {
    topics.forEach(topic -> tell(() -> broker.unsubscribe(consumer, topic)));
  }

  /** Takes consumers off topics that they no longer subscribe to, whichever node they told. */
  public void followSubscriptions() {
    tell(
        () -> {
          for (ConsumerStatus consumer : broker.consumers()) {
            Set<String> subscribed = host.subscribedTopics(group.name(), consumer.name());
            for (String topic : consumer.topics()) {
              if (!subscribed.contains(topic)) {
                tell(() -> broker.unsubscribe(consumer.name(), topic));
              }
            }
          }
        });
  }

  /**
   * Weir refuses such a call only if the topic or consumer is gone, or its name was never valid.
   */
  private void tell(Runnable call) {
    try {
      call.run();
    } catch (GroupFailedException e) {
      group.fail(e);
    } catch (WeirException alreadyGone) {
      return;
    }
  }
}
