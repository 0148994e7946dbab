package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.pipe.HostViews.BatchView;
import io.weir.iotdb.weave.Reads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/** An event of 2.0.1-beta, where the commit of one event brings forth the next of its batch. */
public final class BetaEvent extends HostEvent {
  private static final String HOLDER = "Weir";

  /** The content of one of the files that a batch of tablets was written to. */
  public interface WrittenFileView {
    @Reads("referenceCount")
    AtomicInteger weirUncommittedFiles();
  }

  /** {@code SubscriptionEvent}, whose methods took other arguments then. */
  public interface OldEventView {
    void ack(Consumer<SubscriptionEvent> successors);

    void cleanUp();
  }

  /** {@code SubscriptionPipeEventBatch}, likewise. */
  public interface OldBatchView {
    void cleanUp();
  }

  public BetaEvent(SubscriptionEvent event) {
    super(event);
  }

  /** Lets a batch be read from its start, less the entries that are committed. */
  public static void prepareRereading(BatchView batch) {
    batch.weirEntries().removeIf(EnrichedEvent::isReleased);
    closeParsers(batch.weirEntries());
  }

  @Override
  public int entries() {
    return isFile()
        ? event.getPipeEventCount()
        : (int) batch().weirEntries().stream().filter(entry -> !entry.isReleased()).count();
  }

  @Override
  public void restart() {
    // Without this, the nack of a response on its first page does nothing.
    response().cleanUp();
    response().nack();
  }

  /** Cleans a batch up only after its last event, since that releases what the others need. */
  @Override
  public void commit() {
    List<SubscriptionEvent> next = new ArrayList<>(1);
    ((OldEventView) event).ack(next::add);
    if (!next.isEmpty()) {
      setSuccessor(new BetaEvent(next.get(0)));
      response().cleanUp();
    } else if (content() instanceof WrittenFileView) {
      response().cleanUp();
      if (((WrittenFileView) content()).weirUncommittedFiles().get() == 0) {
        ((OldBatchView) batch()).cleanUp();
      }
    } else if (isFile()) {
      ((OldEventView) event).cleanUp();
    } else {
      // The host does not commit a file that gave no row, which would hold its progress back.
      commitEntries();
      ((OldEventView) event).cleanUp();
    }
  }

  @Override
  public void abandon() {
    closeParsers(batch().weirEntries());
    commitEntries();
    response().cleanUp();
  }

  private void commitEntries() {
    for (EnrichedEvent entry : batch().weirEntries()) {
      if (!entry.isReleased()) {
        entry.decreaseReferenceCount(HOLDER, true);
      }
    }
  }

  @Override
  public void release() {
    ((OldEventView) event).cleanUp();
  }
}
