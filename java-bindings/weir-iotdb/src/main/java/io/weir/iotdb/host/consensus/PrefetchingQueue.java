package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Filling;
import io.weir.iotdb.consensus.RegionQueue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.ErrorPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;

/** A {@code ConsensusPrefetchingQueue} as a {@link RegionQueue}. */
final class PrefetchingQueue implements RegionQueue {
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
    return view.weirWal().getCurrentSearchIndex();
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
  public long ready() {
    return entries(view.weirReadyEvents());
  }

  private static long entries(Collection<SubscriptionEvent> events) {
    long entries = 0;
    for (SubscriptionEvent event : events) {
      entries += EventCounts.entriesIn(event);
    }
    return entries;
  }

  @Override
  public long inFlight() {
    return entries(view.weirInFlightEvents().values());
  }

  @Override
  public long inFlightEvents() {
    return view.weirInFlightEvents().size();
  }

  @Override
  public boolean hasUncommittedEvents() {
    return !view.weirUncommitted().isEmpty();
  }

  @Override
  public long leaseMs() {
    return view.weirLeaseMs();
  }

  @Override
  public String holder() {
    for (QueueView.LeaseKeyView key : view.weirInFlightEvents().keySet()) {
      return key.weirConsumer();
    }
    return null;
  }

  @Override
  public List<Lease> leases() {
    List<Lease> leases = new ArrayList<>();
    long leaseMs = view.weirLeaseMs();
    view.weirInFlightEvents()
        .forEach(
            (key, event) ->
                leases.add(new Lease(key.weirConsumer(), event, event.pollable(leaseMs))));
    // They go back one by one, and a poll in between must not find a later one first.
    leases.sort(Comparator.comparing(lease -> context(lease.event)));
    return leases;
  }

  @Override
  public OptionalLong oldestEventMs() {
    return uncommitted()
        .mapToLong(event -> event.getCommitContext().getPhysicalTime())
        .filter(ms -> ms > 0)
        .min();
  }

  @Override
  public OptionalLong entriesIn(long eventId) {
    return uncommitted()
        .filter(event -> eventId(event) == eventId)
        .mapToLong(EventCounts::entriesIn)
        .findAny();
  }

  private Stream<SubscriptionEvent> uncommitted() {
    return Stream.concat(
            view.weirReadyEvents().stream(), view.weirInFlightEvents().values().stream())
        .filter(event -> EventCounts.entriesIn(event) > 0);
  }

  @Override
  public Object poll(String consumer) {
    if (view.weirHasPlace() && filling().awaitsHistory()) {
      view.weirRequestPrefetch();
      return null;
    }
    return host.poll(consumer, null);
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
    return ((SubscriptionEvent) event).getNackCount();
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
