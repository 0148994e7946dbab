package io.weir.iotdb.host.consensus;

import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Optional;
import net.bytebuddy.asm.Advice;

/** Learns how data Regions replicate. The ConfigNode decides that, and not this node's file. */
public final class ProtocolWatch extends Part {
  private final Protocol protocol;

  public ProtocolWatch(Protocol protocol) {
    super("protocol-watch");
    this.protocol = protocol;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return ConsensusBroker.absence(host);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(protocol);
    weave
        .on("org.apache.iotdb.db.conf.IoTDBConfig")
        .advise("setDataRegionConsensusProtocolClass", 1, Chosen.class);
  }

  static final class Chosen {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String protocol) {
      Wired.get(Protocol.class).chosen(protocol);
    }
  }
}
