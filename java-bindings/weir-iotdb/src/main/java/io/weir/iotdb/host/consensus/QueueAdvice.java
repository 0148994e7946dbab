package io.weir.iotdb.host.consensus;

import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/** The code that goes into the host's queues. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
final class QueueAdvice {
  private QueueAdvice() {}

  /** The queue may have dropped its events, or have begun or ceased to lead. */
  static final class Changed {
    @Advice.OnMethodExit
    static void exit(@Advice.This ConsensusPrefetchingQueue queue) {
      Wired.get(ConsensusHooks.class).changed(queue);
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

  /** Weir keeps the consumers' leases. Its own on the host's events must never end. */
  static final class NoLease {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) long leaseMs) {
      leaseMs = 0;
    }
  }
}
