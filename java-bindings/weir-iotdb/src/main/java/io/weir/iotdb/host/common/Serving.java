package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;

/** Tells when a starting DataNode begins to serve clients. It has bound its queues by then. */
public final class Serving {
  private volatile boolean begun;

  public void describe(Weave weave) {
    weave.wire(this);
    weave.on(Names.DATA_NODE).advise("setUpRPCService", 0, Begins.class);
  }

  public boolean hasBegun() {
    return begun;
  }

  public void begin() {
    begun = true;
  }

  static final class Begins {
    @Advice.OnMethodEnter
    static void enter() {
      Wired.get(Serving.class).begin();
    }
  }
}
