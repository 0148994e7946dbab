package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/**
 * Notes how many WAL entries each consensus event holds. The host forgets that when it seals a
 * batch.
 */
public final class EventCounts {
  /** {@code SubscriptionCommitContext}, and the queue for the batch that it is sealing. */
  public interface EntriesView {
    @Keeps("weirEntries")
    int weirEntries();

    @Keeps("weirEntries")
    void weirEntries(int entries);
  }

  private EventCounts() {}

  static void describe(Weave weave) {
    weave.on(Names.PROTOCOL + "SubscriptionCommitContext").implement(EntriesView.class);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(EntriesView.class)
        .advise("flushBatch", 2, Sealing.class)
        .filterCall(
            "createAndEnqueueEvent",
            7,
            "buildWriterCommitContext",
            EventCounts.class,
            "noteEntries");
  }

  /** A watermark holds none. */
  static int entriesIn(SubscriptionEvent event) {
    return ((EntriesView) event.getCommitContext()).weirEntries();
  }

  /** An event that is made without a batch has one. */
  public static SubscriptionCommitContext noteEntries(
      SubscriptionCommitContext context, EntriesView queue) {
    ((EntriesView) context).weirEntries(Math.max(1, queue.weirEntries()));
    return context;
  }

  /** A queue makes one event at a time. */
  static final class Sealing {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This ConsensusPrefetchingQueue queue, @Advice.Argument(0) Object batch) {
      ((EntriesView) queue).weirEntries(((QueueView.BatchView) batch).weirEntries());
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This ConsensusPrefetchingQueue queue) {
      ((EntriesView) queue).weirEntries(0);
    }
  }
}
