package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;
import net.bytebuddy.asm.Advice;

/** Turns subscription on in releases that have it off, whatever their settings say. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class SubscriptionSwitch extends Part {
  private static final String SWITCH = "getSubscriptionEnabled";
  private static final String COMMON_CONFIG = "org.apache.iotdb.commons.conf.CommonConfig";
  private static final String MEMORY_CONFIG = "org.apache.iotdb.db.conf.DataNodeMemoryConfig";

  private final boolean asked;

  public SubscriptionSwitch(boolean asked) {
    super("switch");
    this.asked = asked;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    if (!host.has(Names.CONFIG, SWITCH)) {
      return Optional.of("this release has no switch for subscription");
    }
    return !asked && host.has(COMMON_CONFIG, "setSubscriptionEnabled")
        ? Optional.of(
            "IoTDB's setting subscription_enabled decides, unless enable-subscription=true")
        : Optional.empty();
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.CONFIG).advise(SWITCH, 0, AlwaysOn.class);
    // Guards the clean-up after a client's exit.
    if (weave.host().has(COMMON_CONFIG, SWITCH)) {
      weave.on(COMMON_CONFIG).advise(SWITCH, 0, AlwaysOn.class);
    }
    if (weave.host().has(MEMORY_CONFIG, "getSubscriptionMemoryManager")) {
      weave.on(MEMORY_CONFIG).advise("resolveQueryMemoryProportions", 2, WithMemory.class);
    }
  }

  static final class AlwaysOn {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) boolean enabled) {
      enabled = true;
    }
  }

  /** The compiler has folded the switch into this call. Off, subscription gets no memory. */
  static final class WithMemory {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 1, readOnly = false) boolean enabled) {
      enabled = true;
    }
  }
}
