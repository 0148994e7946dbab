package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.CountedRows;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.TabletsPayload;
import org.apache.tsfile.write.record.Tablet;

/** Counts a consensus event's rows while it still has its payload, and its failed deliveries. */
public final class EventCounts {
  private EventCounts() {}

  static void describe(Weave weave) {
    weave.on(Names.EVENT).implement(CountedRows.class).advise("nack", 0, Failed.class);
    weave.on(Names.CONSENSUS_QUEUE).advise("retainEventMemory", 2, Made.class);
  }

  public static void made(SubscriptionEvent event) {
    long rows = 0;
    for (Tablet tablet : ((TabletsPayload) event.getCurrentResponse().getPayload()).getTablets()) {
      rows += tablet.getRowSize();
    }
    ((CountedRows) event).weirRows(rows);
  }

  /** Watermarks hold no entries, and the core counts the failures of pipe events. */
  public static void failed(SubscriptionEvent event) {
    if (EventEntries.of(event) > 0) {
      Wiring.get()
          .groups
          .find(event.getCommitContext().getConsumerGroupId())
          .ifPresent(group -> group.hostCounts().countFailure());
    }
  }

  static final class Made {
    private Made() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) SubscriptionEvent event) {
      made(event);
    }
  }

  /** The host calls this for a nack and at a lease's end, and not when an event is put back. */
  static final class Failed {
    private Failed() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This SubscriptionEvent event) {
      failed(event);
    }
  }
}
