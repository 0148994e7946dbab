package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.asm.Advice;

/**
 * Keeps a handshake that its client has given up from fencing the client's next connection.
 *
 * <p>A consumer's requests wait for each other. Behind a slow one, its client times out and
 * connects again, and the host then takes the handshakes in any order. The last wins, and a client
 * whose connection has lost stops for good. So a connection yields to every younger one.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result by assigning to it.
public final class LateHandshake extends Repair {
  private static final String AGENT = Names.SUBSCRIPTION + "agent.SubscriptionReceiverAgent";

  private final AtomicLong connections = new AtomicLong();

  /** The host gives each connection a thread. */
  private final ThreadLocal<Long> ownNumber = new ThreadLocal<>();

  /** {@code SubscriptionReceiverV1}, which is made at a connection's first request. */
  public interface ConnectionView {
    String getConsumerInstanceId();

    @Keeps("weirConnection")
    long weirNumber();

    @Keeps("weirConnection")
    void weirNumber(long number);
  }

  public LateHandshake() {
    super("late-handshake", ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave.on(Names.RECEIVER).implement(ConnectionView.class);
    weave
        .on(AGENT)
        .advise("setAndGetReceiver", 1, Connected.class)
        .advise("shouldKeepCurrentReceiver", 2, Compared.class);
  }

  public void connected(ConnectionView connection) {
    connection.weirNumber(connections.incrementAndGet());
    ownNumber.set(connection.weirNumber());
  }

  /** Between two instances of a consumer the host's own rule holds. */
  public boolean yieldsTo(ConnectionView current, String instance) {
    return instance != null
        && instance.equals(current.getConsumerInstanceId())
        && ownNumber.get() < current.weirNumber();
  }

  static final class Connected {
    @Advice.OnMethodExit
    static void exit(@Advice.Return Object receiver) {
      Wired.get(LateHandshake.class).connected((ConnectionView) receiver);
    }
  }

  static final class Compared {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Object current,
        @Advice.Argument(1) String instance,
        @Advice.Return(readOnly = false) boolean keeps) {
      keeps = keeps || Wired.get(LateHandshake.class).yieldsTo((ConnectionView) current, instance);
    }
  }
}
