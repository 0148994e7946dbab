package io.weir.iotdb.host.consensus;

import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Seams;
import net.bytebuddy.asm.Advice;

/**
 * Keeps a DataNode answering while another is down.
 *
 * <p>While a consensus topic is subscribed, an idle Region tells its peers the time. If a peer is
 * dead it tries again each millisecond, and each failed connection keeps 2 KiB of the node's quota
 * for RPC buffers. The quota is gone in half a minute, and no response can grow from then on.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class DeadPeers {
  private static final String PAUSE = "calculateIdlePollTimeoutInMs";
  private static final String RELEASE = "closeAllocatedBuffers";

  /** The host's pause when its message is overdue. */
  private static final long OVERDUE_MS = 1;

  private static final long RETRY_MS = 1_000;

  private DeadPeers() {}

  /** {@code TElasticFramedTransport}. It reserves its buffers again if it is opened after all. */
  public interface TransportView {
    @Calls(RELEASE)
    void weirReleaseBuffers();
  }

  /** A host that lacks these members lacks the faults too. */
  static void describe(Seams dispatcher, Seams transport) {
    if (dispatcher.has(PAUSE, 0)) {
      dispatcher.advise(PAUSE, 0, Pause.class);
    }
    if (transport.has(RELEASE, 0)) {
      transport.implement(TransportView.class).advise("open", 0, ReleaseUnopened.class);
    }
  }

  /** A write ends the pause, so replication is not delayed. */
  static final class Pause {
    private Pause() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) long pauseMs) {
      if (pauseMs == OVERDUE_MS) {
        pauseMs = RETRY_MS;
      }
    }
  }

  static final class ReleaseUnopened {
    private ReleaseUnopened() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object transport, @Advice.Thrown Throwable fault) {
      if (fault != null) {
        ((TransportView) transport).weirReleaseBuffers();
      }
    }
  }
}
