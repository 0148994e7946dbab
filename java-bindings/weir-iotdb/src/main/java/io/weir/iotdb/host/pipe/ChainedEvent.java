package io.weir.iotdb.host.pipe;

import io.weir.iotdb.weave.Reads;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/**
 * An event of 1.3.4, 2.0.2 or a later release. It starts with an empty page, and reading its last
 * page brings forth the next event of its batch.
 */
public final class ChainedEvent extends HostEvent {
  /** Tells a successor from a new event, which the host hands over in the same way. */
  public static final class Arrivals {
    /** The event whose next page this thread is reading. */
    @SuppressWarnings("ThreadLocalUsage") // A node has one such object.
    private final ThreadLocal<ChainedEvent> advancing = new ThreadLocal<>();

    private final QueueHooks queues;

    Arrivals(QueueHooks queues) {
      this.queues = queues;
    }

    /** Takes an event from the host; false if Weir does not serve its queue. */
    public boolean arrive(SubscriptionPrefetchingQueue queue, SubscriptionEvent event) {
      ChainedEvent predecessor = advancing.get();
      if (predecessor == null) {
        return queues.offer(queue, new ChainedEvent(this, event, 0));
      }
      predecessor.broughtForth = event;
      return true;
    }
  }

  /** {@code SubscriptionPipeTabletEventBatch}. */
  public interface TabletBatchView {
    @Reads("referenceCount")
    AtomicInteger weirUncommittedEvents();

    @Reads("currentEnrichedEventsIterator")
    Iterator<?> weirUnreadEntries();
  }

  private final Arrivals arrivals;

  /** How many entries of the batch the events before this one read to their end. */
  private final int entriesBefore;

  private SubscriptionEvent broughtForth;
  private boolean mayContinue;

  /**
   * The host counts an event against its batch only once it is read. Until then a successor holds a
   * count of its own, or its predecessor's commit would commit the rows of both.
   */
  private boolean holdsBatch;

  private ChainedEvent(Arrivals arrivals, SubscriptionEvent event, int entriesBefore) {
    super(event);
    this.arrivals = arrivals;
    this.entriesBefore = entriesBefore;
  }

  @Override
  public int entries() {
    return isFile() ? event.getPipeEventCount() : batch().weirEntries().size() - entriesBefore;
  }

  @Override
  public boolean opensWithoutRows() {
    return !isFile();
  }

  @Override
  public boolean mayContinue() {
    return mayContinue;
  }

  @Override
  public void advance(long offset) throws Exception {
    arrivals.advancing.set(this);
    try {
      super.advance(offset);
    } finally {
      arrivals.advancing.remove();
    }
    if (broughtForth != null) {
      ChainedEvent next =
          new ChainedEvent(arrivals, broughtForth, entriesBefore + event.getPipeEventCount());
      broughtForth = null;
      next.holdsBatch = true;
      ((TabletBatchView) batch()).weirUncommittedEvents().incrementAndGet();
      setSuccessor(next);
    }
    if (holdsBatch && isOnLastPage()) {
      holdsBatch = false;
      ((TabletBatchView) batch()).weirUncommittedEvents().decrementAndGet();
    }
    mayContinue = !isFile() && !isOnLastPage() && ((Iterator<?>) batch()).hasNext();
  }

  @Override
  public void restart() {
    if (isFile()) {
      response().nack();
    } else {
      restartAt(entriesBefore);
    }
  }

  /** The host's rewind forgets the batch's earlier events, which may still await their commits. */
  private void restartAt(int entry) {
    TabletBatchView batch = (TabletBatchView) batch();
    synchronized (batch) {
      int uncommitted = batch.weirUncommittedEvents().get();
      closeParsers(batch().weirEntries());
      response().nack();
      batch.weirUncommittedEvents().set(uncommitted);
      for (int i = 0; i < entry; i++) {
        batch.weirUnreadEntries().next();
      }
    }
  }

  @Override
  public void commit() {
    event.ack();
    event.cleanUp(false);
  }

  @Override
  public void abandon() throws Exception {
    restartAt(batch().weirEntries().size());
    advance(1);
    commit();
  }

  @Override
  public void release() {
    event.cleanUp(true);
  }
}
