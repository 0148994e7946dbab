package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.NewerMembers;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.SubscriptionBlockingPendingQueue;

/**
 * Lets the task that prefetches for a pipe topic rest when it has nothing to do.
 *
 * <p>The host submits the task again as soon as it returns, so a subscription that nobody polls
 * takes most of a core. A poll prefetches for itself, and so does not wait for the task.
 */
public final class IdleSpin extends Repair {
  private static final String TASKS = Names.SUBSCRIPTION + "task.subtask.";
  private static final String FILE_ROUND = "executePrefetchV2";
  private static final long REST_MS = 20;

  private final ScheduledExecutorService timer = Chore.timer("weir-rest");

  /** The subscription's subclass of {@code PipeSubtask}, whose name differs by release. */
  public interface TaskView {
    void submitSelf();
  }

  public IdleSpin() {
    super("idle-spin", PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    String task = TASKS + "SubscriptionSinkSubtask";
    weave
        .on(weave.host().has(task) ? task : TASKS + "SubscriptionConnectorSubtask")
        .implement(TaskView.class);
    weave
        .on("org.apache.iotdb.commons.pipe.agent.task.subtask.PipeSubtask")
        .advise("onSuccess", 1, Returned.class);
    if (NewerMembers.has(weave, PipeBroker.QUEUE, FILE_ROUND)) {
      weave.on(PipeBroker.QUEUE).advise(FILE_ROUND, 0, FileRound.class);
    }
  }

  /** Returns whether the task is submitted later. */
  @SuppressWarnings("FutureReturnValueIgnored") // A task that cannot be submitted has been closed.
  public boolean rests(Object task, Boolean hadWork) {
    if (!(task instanceof TaskView) || Boolean.TRUE.equals(hadWork)) {
      return false;
    }
    timer.schedule(((TaskView) task)::submitSelf, REST_MS, TimeUnit.MILLISECONDS);
    return true;
  }

  /** A round of a topic of TsFiles takes one entry, and always says that it had nothing to do. */
  @SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
  static final class FileRound {
    @Advice.OnMethodEnter
    static int enter(
        @Advice.FieldValue("inputPendingQueue") SubscriptionBlockingPendingQueue input) {
      return input.size();
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("inputPendingQueue") SubscriptionBlockingPendingQueue input,
        @Advice.Enter int before,
        @Advice.Return(readOnly = false) boolean hadWork) {
      hadWork |= input.size() < before;
    }
  }

  static final class Returned {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This Object task, @Advice.Argument(0) Boolean hadWork) {
      return Wired.get(IdleSpin.class).rests(task, hadWork);
    }
  }
}
