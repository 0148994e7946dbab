package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.RegionQueue;
import io.weir.iotdb.host.consensus.Views.ActivationView;
import io.weir.iotdb.host.consensus.Views.ConsumersView;
import io.weir.iotdb.host.consensus.Views.EventView;
import io.weir.iotdb.host.consensus.Views.LeaseKeyView;
import io.weir.iotdb.host.consensus.Views.LeaseStartView;
import io.weir.iotdb.host.consensus.Views.LeasedEventView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RegionProgressView;
import io.weir.iotdb.host.consensus.Views.RequeueView;
import io.weir.iotdb.host.consensus.Views.TopicLeaseView;
import io.weir.iotdb.host.consensus.Views.TopicProgressView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.ErrorPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;

/** A {@code ConsensusPrefetchingQueue} as a {@link RegionQueue}. */
final class PrefetchingQueue implements RegionQueue {
  private final QueueView host;
  private final String region;
  private final List<Consumer<QueueView>> upkeep;

  PrefetchingQueue(QueueView host, List<Consumer<QueueView>> upkeep) {
    this.upkeep = upkeep;
    this.host = host;
    this.region = host.weirRegionId().toString();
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
    return host.weirLeader() >= 0;
  }

  @Override
  public boolean isDormant() {
    return !host.weirAwake();
  }

  @Override
  public boolean resumes() {
    return host instanceof ActivationView
        || isSet(host.weirProgressAtBind())
        || isSet(Positions.committedProgress(host));
  }

  private static boolean isSet(RegionProgressView progress) {
    return progress != null && !progress.getWriterPositions().isEmpty();
  }

  /** Does what a first poll does. None can come until the host has set the subscription up. */
  @Override
  public void resume() {
    Object consumers = SubscriptionAgent.consumer();
    if (((ConsumersView) consumers)
        .weirTopicsByGroup()
        .getOrDefault(host.getConsumerGroupId(), Collections.emptySet())
        .contains(host.getTopicName())) {
      underReadLock(
          () -> {
            if (!host.isClosed() && host.isActive()) {
              host.weirFindPlace(null);
            }
          });
    }
  }

  /** The host tries a leadership again only when polled, and Weir polls no inactive queue. */
  @Override
  public void tend() {
    if (host instanceof ActivationView) {
      ((ActivationView) host).weirRetryActivation();
    }
    upkeep.forEach(step -> step.accept(host));
  }

  /** Keeps a seek or a close from cutting in. */
  private void underReadLock(Runnable step) {
    Lock lock = host.weirLock().readLock();
    lock.lock();
    try {
      step.run();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public long walIndex() {
    return host.weirWal().getCurrentSearchIndex();
  }

  @Override
  public long firstIndex() {
    return Wal.firstIndex(host.weirWal());
  }

  @Override
  public long nextIndex() {
    return host.getCurrentReadSearchIndex();
  }

  @Override
  public long pending() {
    return host.weirPendingEntries().size();
  }

  @Override
  public long buffered() {
    return host.weirBufferedEntries();
  }

  @Override
  public long lingering() {
    return host.weirLingerBatch().weirEntries();
  }

  @Override
  public long ready() {
    return entries(host.weirReadyEvents());
  }

  private static long entries(Collection<SubscriptionEvent> events) {
    long entries = 0;
    for (SubscriptionEvent event : events) {
      entries += EventEntries.of(event);
    }
    return entries;
  }

  @Override
  public long inFlight() {
    return entries(host.weirInFlightEvents().values());
  }

  @Override
  public long inFlightEvents() {
    return host.weirInFlightEvents().size();
  }

  @Override
  public long leaseMs() {
    return host instanceof TopicLeaseView
        ? ((TopicLeaseView) host).weirTopicLeaseMs()
        : Math.max(
            1, SubscriptionConfig.getInstance().getSubscriptionRecycleUncommittedEventIntervalMs());
  }

  @Override
  public String holder() {
    for (LeaseKeyView key : host.weirInFlightEvents().keySet()) {
      return key.weirConsumer();
    }
    return null;
  }

  @Override
  public List<Lease> leases() {
    List<Lease> leases = new ArrayList<>();
    host.weirInFlightEvents()
        .forEach((key, event) -> leases.add(new Lease(key.weirConsumer(), event, hasEnded(event))));
    // They go back one by one, and a poll in between must not find a later one first.
    leases.sort(Comparator.comparing(lease -> context(lease.event)));
    return leases;
  }

  @Override
  public OptionalLong oldestEventMs() {
    return uncommitted()
        .mapToLong(event -> ((EventEntries.View) context(event)).getPhysicalTime())
        .filter(ms -> ms > 0)
        .min();
  }

  @Override
  public OptionalLong entriesIn(long eventId) {
    return uncommitted()
        .filter(event -> eventId(event) == eventId)
        .mapToLong(EventEntries::of)
        .findAny();
  }

  private Stream<SubscriptionEvent> uncommitted() {
    return Stream.concat(
            host.weirReadyEvents().stream(), host.weirInFlightEvents().values().stream())
        .filter(event -> EventEntries.of(event) > 0);
  }

  private boolean hasEnded(SubscriptionEvent leased) {
    return host instanceof TopicLeaseView
        ? ((LeasedEventView) leased).pollable(((TopicLeaseView) host).weirTopicLeaseMs())
        : leased.pollable();
  }

  @Override
  public Object positionIn(Map<String, ?> progressByTopic) {
    TopicProgressView progress = (TopicProgressView) progressByTopic.get(host.getTopicName());
    return progress == null ? null : progress.getRegionProgress().get(region);
  }

  @Override
  public Object poll(String consumer, Object position) {
    return host.weirPoll(consumer, position);
  }

  @Override
  public boolean isError(Object event) {
    SubscriptionPollResponse response = ((SubscriptionEvent) event).getCurrentResponse();
    return response != null && response.getPayload() instanceof ErrorPayload;
  }

  /**
   * An event that is not in flight is a watermark, or has been settled meanwhile. The host sends a
   * newer watermark every interval.
   */
  @Override
  public void putBack(String consumer, Object event) {
    if (host instanceof RequeueView) {
      ((RequeueView) host).requeue(consumer, context(event));
    } else {
      underReadLock(() -> nackUncounted((SubscriptionEvent) event));
    }
  }

  private void nackUncounted(SubscriptionEvent event) {
    if (endLease(event)) {
      // With its lease still running, the next poll would drop the event.
      LeaseStartView view = (LeaseStartView) event;
      view.weirLeaseStart().set(view.weirNoLease());
      host.weirReadyEvents().add(event);
    }
  }

  private boolean endLease(SubscriptionEvent event) {
    Map<LeaseKeyView, SubscriptionEvent> inFlight = host.weirInFlightEvents();
    for (Map.Entry<LeaseKeyView, SubscriptionEvent> lease : inFlight.entrySet()) {
      if (event.equals(lease.getValue())) {
        return inFlight.remove(lease.getKey(), event);
      }
    }
    return false;
  }

  @Override
  public void nack(String consumer, Object event) {
    host.nackSilent(consumer, context(event));
  }

  @Override
  public void commit(String consumer, Object event) {
    host.ackSilent(consumer, context(event));
  }

  @Override
  public long eventId(Object event) {
    return idOf(context(event));
  }

  /** The sequence number of the event's last WAL entry. A watermark has none, and gets 0. */
  static long idOf(SubscriptionCommitContext context) {
    return Math.max(0, context.getCommitId());
  }

  @Override
  public long payloadBytes(Object event) throws IOException {
    return ((SubscriptionEvent) event).getCurrentResponseSize();
  }

  @Override
  public long failedAttempts(Object event) {
    return ((EventView) event).getNackCount();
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
