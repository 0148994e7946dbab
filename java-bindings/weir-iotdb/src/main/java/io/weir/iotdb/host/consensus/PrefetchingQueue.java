package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Codec;
import io.weir.iotdb.consensus.Filling;
import io.weir.iotdb.consensus.RegionQueue;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** A {@code ConsensusPrefetchingQueue} as a {@link RegionQueue}. */
final class PrefetchingQueue implements RegionQueue {
  /** Who has the events, as far as the host knows. It allows no consumer such an id. */
  private static final String HOLDER = "(weir)";

  private final Codec codec = new TabletCodec();
  private final ConsensusPrefetchingQueue host;
  private final QueueView view;
  private final String region;
  private final Upkeep upkeep;

  PrefetchingQueue(ConsensusPrefetchingQueue host, Upkeep upkeep) {
    this.upkeep = upkeep;
    this.host = host;
    this.view = QueueView.of(host);
    this.region = host.getConsensusGroupId().toString();
  }

  @Override
  public String region() {
    return region;
  }

  @Override
  public boolean isLeader() {
    return host.isActive();
  }

  @Override
  public boolean knowsLeader() {
    return view.weirLeader() >= 0;
  }

  @Override
  public boolean isDormant() {
    return !view.weirHasPlace();
  }

  /** Does what a first poll does. None can come until the host has set the subscription up. */
  @Override
  public void resume() {
    if (SubscriptionAgent.consumer()
        .getAllSubscriptions()
        .getOrDefault(host.getConsumerGroupId(), Collections.emptySet())
        .contains(host.getTopicName())) {
      QueueView.whileOpen(
          host,
          () -> {
            if (host.isActive()) {
              view.weirFindPlace(null);
            }
          });
    }
  }

  /** The host tries a leadership again only when polled, and Weir polls no inactive queue. */
  @Override
  public void tend() {
    view.weirRetryActivation();
    upkeep.tend(host);
  }

  @Override
  public Filling filling() {
    return view.weirFilling() == null ? Filling.OFF : view.weirFilling();
  }

  @Override
  public long walIndex() {
    return Replicas.lastWriteInWal(host);
  }

  @Override
  public long nextIndex() {
    return host.getCurrentReadSearchIndex();
  }

  @Override
  public long pending() {
    return view.weirPendingEntries().size();
  }

  @Override
  public long buffered() {
    return view.weirBufferedEntries();
  }

  @Override
  public long lingering() {
    return view.weirLingerBatch().weirEntries();
  }

  @Override
  public int readyEvents() {
    return view.weirReadyEvents().size();
  }

  @Override
  public long uncommitted() {
    long entries = 0;
    for (SubscriptionEvent event : view.weirUncommitted().values()) {
      entries += EventCounts.entriesIn(event);
    }
    return entries;
  }

  @Override
  public long leaseMs() {
    return SubscriptionAgent.topic()
        .getTopicRecycleUncommittedEventIntervalMs(host.getTopicName(), view.weirIsOfTables());
  }

  @Override
  public OptionalLong oldestEventMs() {
    return view.weirUncommitted().keySet().stream()
        .mapToLong(SubscriptionCommitContext::getPhysicalTime)
        .filter(ms -> ms > 0)
        .min();
  }

  @Override
  public long generation() {
    return view.weirGeneration().get();
  }

  @Override
  public long generationOf(Object event) {
    return context(event).getSeekGeneration();
  }

  @Override
  public Codec codec() {
    return codec;
  }

  @Override
  public Object take() {
    if (view.weirHasPlace() && filling().awaitsHistory()) {
      view.weirRequestPrefetch();
      return null;
    }
    return host.poll(HOLDER, null);
  }

  @Override
  public void putBack(Object event) {
    host.requeue(HOLDER, context(event));
  }

  /** The host does the same once it has sent an event that it could read from the WAL again. */
  @Override
  public void freeRows(List<Object> events) {
    QueueView.whileOpen(
        host,
        () -> {
          for (Object taken : events) {
            SubscriptionEvent event = (SubscriptionEvent) taken;
            event.detachCurrentPayload(event.getCurrentResponse());
            Optional.ofNullable(view.weirBytesByEvent().remove(event)).ifPresent(view::weirRelease);
          }
        });
    view.weirRequestPrefetch();
  }

  @Override
  public boolean commit(Object event) {
    return host.ackSilent(HOLDER, context(event));
  }

  private static SubscriptionCommitContext context(Object event) {
    return ((SubscriptionEvent) event).getCommitContext();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PrefetchingQueue && host.equals(((PrefetchingQueue) other).host);
  }

  @Override
  public int hashCode() {
    return host.hashCode();
  }
}
