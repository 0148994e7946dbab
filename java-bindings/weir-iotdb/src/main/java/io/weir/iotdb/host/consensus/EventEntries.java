package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Views.BatchView;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** Notes how many WAL entries each event holds, which the host forgets when it seals a batch. */
public final class EventEntries {
  private static final ThreadLocal<Integer> SEALING = new ThreadLocal<>();

  /** {@code SubscriptionCommitContext}. */
  public interface View {
    long getPhysicalTime();

    @Keeps("weirEntries")
    int weirEntries();

    @Keeps("weirEntries")
    void weirEntries(int entries);
  }

  private EventEntries() {}

  static void describe(Weave weave, String contextClass) {
    weave.on(contextClass).implement(View.class);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .advise("flushBatch", 2, Sealing.class)
        .filterCall(
            "createAndEnqueueEvent", 7, "buildWriterCommitContext", EventEntries.class, "mark");
  }

  /** A watermark holds none. */
  static int of(SubscriptionEvent event) {
    return ((View) event.getCommitContext()).weirEntries();
  }

  public static void sealing(Object batch) {
    SEALING.set(((BatchView) batch).weirEntries());
  }

  public static SubscriptionCommitContext mark(SubscriptionCommitContext context, Object queue) {
    Integer entries = SEALING.get();
    SEALING.remove();
    ((View) context).weirEntries(entries == null ? 1 : Math.max(1, entries));
    return context;
  }

  static final class Sealing {
    private Sealing() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Object batch) {
      sealing(batch);
    }
  }
}
