package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;

/**
 * Keeps a DataNode answering while another is down.
 *
 * <p>While a consensus topic is subscribed, an idle Region tells its peers the time. If a peer is
 * dead it tries again each millisecond, and each failed connection keeps 2 KiB of the node's quota
 * for RPC buffers. The quota is gone in half a minute, and no response can grow from then on.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class DeadPeers extends Repair {
  private static final String TRANSPORT = "org.apache.iotdb.rpc.TElasticFramedTransport";
  private static final String RELEASE = "closeAllocatedBuffers";

  /** The host's pause when its message is overdue. */
  private static final long OVERDUE_MS = 1;

  private static final long RETRY_MS = 1_000;

  /** {@code TElasticFramedTransport}. It reserves its buffers again if it is opened after all. */
  public interface TransportView {
    @Calls(RELEASE)
    void weirReleaseBuffers();
  }

  public DeadPeers() {
    super("dead-peers", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.SENDER, Names.SENDER_PAUSE, 0) || host.has(TRANSPORT, RELEASE, 0);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.SENDER).advise(Names.SENDER_PAUSE, 0, Pause.class);
    weave.on(TRANSPORT).implement(TransportView.class).advise("open", 0, ReleaseUnopened.class);
  }

  /** A write ends the pause, so replication is not delayed. */
  static final class Pause {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) long pauseMs) {
      if (pauseMs == OVERDUE_MS) {
        pauseMs = RETRY_MS;
      }
    }
  }

  static final class ReleaseUnopened {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object transport, @Advice.Thrown Throwable fault) {
      if (fault != null) {
        ((TransportView) transport).weirReleaseBuffers();
      }
    }
  }
}
