package io.weir.iotdb.host.consensus;

import net.bytebuddy.asm.Advice;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** The code that goes into the host's queues, their events and their metrics. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
final class QueueAdvice {
  private QueueAdvice() {}

  static final class Committed {
    private Committed() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object queue,
        @Advice.Argument(1) SubscriptionCommitContext context,
        @Advice.Return boolean accepted) {
      if (accepted) {
        Hooks.get().committed(queue, context);
      }
    }
  }

  static final class Sought {
    private Sought() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      Hooks.get().sought(queue);
    }
  }

  static final class RoleChanged {
    private RoleChanged() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      Hooks.get().roleChanged(queue);
    }
  }

  /** The lag reaches {@code SHOW SUBSCRIPTIONS}, to which 0 or less means caught up. */
  static final class TrueLag {
    private TrueLag() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue, @Advice.Return(readOnly = false) long lag) {
      lag = Hooks.get().lag(queue, lag, Math.max(1, lag));
    }
  }

  /** The host keeps these leases, so one that is given for a group or topic has to reach it. */
  static final class GivenLease {
    private GivenLease() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue, @Advice.Return(readOnly = false) long leaseMs) {
      leaseMs = Hooks.get().leaseMs(queue, leaseMs);
    }
  }

  /** The host would drop an event at its tenth nack, without committing it. */
  static final class NeverPoisoned {
    private NeverPoisoned() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) boolean poisoned) {
      poisoned = false;
    }
  }
}
