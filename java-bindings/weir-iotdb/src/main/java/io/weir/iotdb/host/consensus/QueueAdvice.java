package io.weir.iotdb.host.consensus;

import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** The code that goes into the host's queues, their events and their metrics. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
final class QueueAdvice {
  private QueueAdvice() {}

  static final class Committed {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusPrefetchingQueue queue,
        @Advice.Argument(1) SubscriptionCommitContext context,
        @Advice.Return boolean accepted) {
      if (accepted) {
        Wired.get(ConsensusHooks.class).committed(queue, context);
      }
    }
  }

  static final class Sought {
    @Advice.OnMethodExit
    static void exit(@Advice.This ConsensusPrefetchingQueue queue) {
      Wired.get(ConsensusHooks.class).sought(queue);
    }
  }

  static final class RoleChanged {
    @Advice.OnMethodExit
    static void exit(@Advice.This ConsensusPrefetchingQueue queue) {
      Wired.get(ConsensusHooks.class).roleChanged(queue);
    }
  }

  /** The lag reaches {@code SHOW SUBSCRIPTIONS}, to which 0 or less means caught up. */
  static final class TrueLag {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusPrefetchingQueue queue, @Advice.Return(readOnly = false) long lag) {
      lag = Wired.get(ConsensusHooks.class).lag(queue, lag, Math.max(1, lag));
    }
  }

  /** The host keeps these leases, so one that is given for a group or topic has to reach it. */
  static final class GivenLease {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusPrefetchingQueue queue,
        @Advice.Return(readOnly = false) long leaseMs) {
      leaseMs = Wired.get(ConsensusHooks.class).leaseMs(queue, leaseMs);
    }
  }

  /** The host calls this for a nack and at a lease's end, and not when an event is put back. */
  static final class Failed {
    @Advice.OnMethodEnter
    static void enter(@Advice.This SubscriptionEvent event) {
      Wired.get(ConsensusHooks.class).failed(event);
    }
  }

  /** The host would drop an event at its tenth nack, without committing it. */
  static final class NeverPoisoned {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) boolean poisoned) {
      poisoned = false;
    }
  }
}
