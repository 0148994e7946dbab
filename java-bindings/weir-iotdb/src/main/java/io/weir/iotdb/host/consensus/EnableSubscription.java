package io.weir.iotdb.host.consensus;

import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;

/** Turns subscription on in builds whose code has it off, whatever their settings say. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class EnableSubscription {
  private static final String SWITCH = "getSubscriptionEnabled";

  private EnableSubscription() {}

  /** Changes nothing in a build that is older than the switch: there it is always on. */
  public static void describe(Weave weave) {
    Seams config = weave.on(ConsensusSeams.CONFIG);
    if (config.has(SWITCH)) {
      config.advise(SWITCH, 0, AlwaysOn.class);
    }
  }

  static final class AlwaysOn {
    private AlwaysOn() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) boolean enabled) {
      enabled = true;
    }
  }
}
