package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Positions.PositionView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RegionProgressView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;

/**
 * Has a node that leads again go on from the committed progress.
 *
 * <p>The host's queue goes on from where it was when the node last led, and so repeats all that the
 * other leader has delivered since.
 */
public final class LeaderReturns extends Repair {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface ReturningView {
    @Calls("installRecoveryWriterProgress")
    void weirPassOver(Object progress);
  }

  /** {@code SubscriptionCommitContext}. */
  public interface ContextView {
    Object getWriterId();

    PositionView getWriterProgress();
  }

  public LeaderReturns() {
    super("leader-returns", ConsensusBroker.NAME, CrashedWal.NAME);
  }

  /** Later releases empty the queue when it steps down, and ask the ConfigNode when it returns. */
  @Override
  boolean hasFault(HostClasses host) {
    return !host.has(Names.CONSENSUS_QUEUE, "pendingActivationRuntimeState");
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(ReturningView.class)
        .advise("setActive", 1, Returns.class);
    weave.on(Names.PROTOCOL + "SubscriptionCommitContext").implement(ContextView.class);
    Positions.describe(weave);
  }

  /** No poll takes an event before this has run, as the queue is not active yet. */
  public static List<SubscriptionEvent> takeCommitted(Object host) {
    return Hooks.guard(() -> passOverCommitted(host), null);
  }

  private static List<SubscriptionEvent> passOverCommitted(Object host) {
    QueueView queue = (QueueView) host;
    RegionProgressView progress = Positions.committedProgress(queue);
    List<SubscriptionEvent> committed = new ArrayList<>();
    if (progress != null) {
      ((ReturningView) host).weirPassOver(progress);
      for (SubscriptionEvent event : queue.weirReadyEvents()) {
        if (isCommitted(event, progress) && queue.weirReadyEvents().remove(event)) {
          committed.add(event);
        }
      }
    }
    return committed;
  }

  private static boolean isCommitted(SubscriptionEvent event, RegionProgressView progress) {
    ContextView context = (ContextView) event.getCommitContext();
    PositionView reached = (PositionView) progress.getWriterPositions().get(context.getWriterId());
    PositionView end = context.getWriterProgress();
    return reached != null
        && end != null
        && end.getPhysicalTime() <= reached.getPhysicalTime()
        && end.getLocalSeq() <= reached.getLocalSeq();
  }

  /** Left outstanding, they would hold this node's progress back for good. */
  public static void settle(Object host, List<SubscriptionEvent> committed) {
    Hooks.guard(
        () ->
            committed.forEach(event -> ((QueueView) host).ackSilent("", event.getCommitContext())));
  }

  static final class Returns {
    private Returns() {}

    @Advice.OnMethodEnter
    static List<SubscriptionEvent> enter(
        @Advice.This Object queue, @Advice.Argument(0) boolean active) {
      return active && !((QueueView) queue).isActive() && ((QueueView) queue).weirAwake()
          ? takeCommitted(queue)
          : null;
    }

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue, @Advice.Enter List<SubscriptionEvent> committed) {
      if (committed != null) {
        settle(queue, committed);
      }
    }
  }
}
