package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Filling;
import io.weir.iotdb.consensus.RegionQueue;
import io.weir.iotdb.host.consensus.Views.ConsumersView;
import io.weir.iotdb.host.consensus.Views.EventView;
import io.weir.iotdb.host.consensus.Views.LeaseKeyView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.support.Chore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
    host.weirRetryActivation();
    Chore.forEach(upkeep, step -> step.accept(host));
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
  public Filling filling() {
    return host.weirFilling() == null ? Filling.OFF : host.weirFilling();
  }

  @Override
  public long walIndex() {
    return host.weirWal().getCurrentSearchIndex();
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
    return host.weirLeaseMs();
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
    long leaseMs = host.weirLeaseMs();
    host.weirInFlightEvents()
        .forEach(
            (key, event) ->
                leases.add(
                    new Lease(key.weirConsumer(), event, ((EventView) event).pollable(leaseMs))));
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

  @Override
  public Object poll(String consumer) {
    if (host.weirAwake() && filling().awaitsHistory()) {
      host.weirRequestPrefetch();
      return null;
    }
    return host.weirPoll(consumer, null);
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
    host.requeue(consumer, context(event));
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
