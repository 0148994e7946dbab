package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;
import net.bytebuddy.asm.Advice;

/** Learns how data Regions replicate. The ConfigNode decides that, and not this node's file. */
public final class ProtocolWatch implements Part {
  @Override
  public String name() {
    return "protocol-watch";
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return ConsensusBroker.absence(host);
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on("org.apache.iotdb.db.conf.IoTDBConfig")
        .advise("setDataRegionConsensusProtocolClass", 1, Chosen.class);
  }

  static final class Chosen {
    private Chosen() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String protocol) {
      Wiring.get().protocol.chosen(protocol);
    }
  }
}
