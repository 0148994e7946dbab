package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.RegionQueue;
import io.weir.iotdb.host.consensus.Views.EventView;
import io.weir.iotdb.host.consensus.Views.LeaseKeyView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RegionProgressView;
import io.weir.iotdb.host.consensus.Views.TopicProgressView;
import io.weir.iotdb.host.consensus.Views.WritersView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.locks.Lock;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** A {@code ConsensusPrefetchingQueue} as a {@link RegionQueue}. */
final class PrefetchingQueue implements RegionQueue {
  private final QueueView host;
  private final String region;

  PrefetchingQueue(QueueView host) {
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
  public boolean isDormant() {
    return !host.weirAwake();
  }

  @Override
  public Object committedProgress() {
    RegionProgressView latest =
        host.weirCommits()
            .weirCommitted(host.getConsumerGroupId(), host.getTopicName(), host.weirRegionId());
    return isSet(latest) ? latest : orNull(host.weirProgressAtBind());
  }

  private static boolean isSet(RegionProgressView progress) {
    return progress != null && !progress.getWriterPositions().isEmpty();
  }

  private static Object orNull(RegionProgressView progress) {
    return isSet(progress) ? progress : null;
  }

  @Override
  public long walIndex() {
    return host.weirWal().getCurrentSearchIndex();
  }

  @Override
  public long firstIndex() {
    return WalReader.firstIndex(host.weirWal());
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
    Queue<SubscriptionEvent> ready = host.weirReadyEvents();
    SubscriptionEvent head = ready.peek();
    // Watermarks are no lag. They sort first, so most often the head shows that there are none.
    return head == null || head.isCommittable()
        ? ready.size()
        : ready.stream().filter(SubscriptionEvent::isCommittable).count();
  }

  @Override
  public long inFlight() {
    return host.weirInFlightEvents().size();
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
        .forEach(
            (key, event) -> leases.add(new Lease(key.weirConsumer(), event, event.pollable())));
    return leases;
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
  public long replicated() {
    int localNode = HostCatalog.thisNodeId();
    WritersView writers = host.weirReplica().weirWriters();
    synchronized (writers) {
      return writers.weirByNode().entrySet().stream()
          .filter(writer -> writer.getKey() != localNode)
          .mapToLong(writer -> writer.getValue().weirAppliedEntries())
          .sum();
    }
  }

  @Override
  public void readWalToEnd() {
    WalReader.makeReadable(host.weirWal());
    host.weirRequestPrefetch();
  }

  /** The host's nack without its count. The read lock keeps a seek or a close from cutting in. */
  @Override
  public void putBack(Object event) {
    SubscriptionEvent leased = (SubscriptionEvent) event;
    Lock lock = host.weirLock().readLock();
    lock.lock();
    try {
      // An event that is not in flight is a watermark, or has been settled meanwhile. The host
      // sends a newer watermark every interval.
      if (endLease(leased)) {
        // With its lease still running, the next poll would drop the event.
        EventView view = (EventView) event;
        view.weirLeaseStart().set(view.weirNoLease());
        host.weirReadyEvents().add(leased);
      }
    } finally {
      lock.unlock();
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
