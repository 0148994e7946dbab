package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.pipe.agent.task.connection.UnboundedBlockingPendingQueue;
import org.apache.iotdb.db.pipe.event.common.heartbeat.PipeHeartbeatEvent;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.batch.SubscriptionPipeEventBatches;
import org.apache.iotdb.pipe.api.customizer.parameter.PipeParameters;

/**
 * Has a pipe topic deliver its entries in the order in which its source gives them.
 *
 * <p>The host puts them into a queue that prefers fresh rows: writes go before files, and of the
 * files mostly the newest goes first. In a topic of TsFiles, a whole file also passes the rows that
 * are still being collected into one. Either way an old value can come after the one that replaced
 * it.
 */
public final class OldestFirst extends PipeSourceRepair {
  static final String NAME = "oldest-first";

  private static final String FRESH_FIRST = "sink.realtime-first";

  public OldestFirst() {
    super(NAME, PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(Names.SUBSCRIPTION + "task.subtask.SubscriptionSinkSubtaskManager")
        .advise("register", 3, ChoosesQueue.class);
    weave
        .on("org.apache.iotdb.db.pipe.agent.task.connection.PipeEventCollector")
        .advise("collectEvent", 1, Collects.class);
    weave
        .on(Names.SUBSCRIPTION + "broker.SubscriptionPrefetchingTsFileQueue")
        .advise("onEvent", 1, TakesWholeFile.class);
  }

  /** The parameters are the task's own copy. A topic that names the option keeps its choice. */
  public static void chooseQueue(PipeParameters sink) {
    if (!sink.hasAnyAttributes(FRESH_FIRST)) {
      sink.addAttribute(FRESH_FIRST, "false");
    }
  }

  /** Unlike the other queue, the plain one would keep every heartbeat while nobody polls. */
  public static boolean isSpareHeartbeat(Object event, UnboundedBlockingPendingQueue<?> queue) {
    return event instanceof PipeHeartbeatEvent
        && Pipes.isOfTopic(((PipeHeartbeatEvent) event).getPipeName())
        && queue.peekLast() instanceof PipeHeartbeatEvent;
  }

  public static void sealBatches(
      SubscriptionPrefetchingQueue queue, SubscriptionPipeEventBatches batches) throws Exception {
    batches.emitAll(queue::prefetchEvent);
  }

  static final class ChoosesQueue {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(1) PipeParameters sink) {
      chooseQueue(sink);
    }
  }

  static final class Collects {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(0) Object event,
        @Advice.FieldValue("pendingQueue") UnboundedBlockingPendingQueue<?> queue) {
      return isSpareHeartbeat(event, queue);
    }
  }

  static final class TakesWholeFile {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This SubscriptionPrefetchingQueue queue,
        @Advice.FieldValue("batches") SubscriptionPipeEventBatches batches)
        throws Exception {
      sealBatches(queue, batches);
    }
  }
}
