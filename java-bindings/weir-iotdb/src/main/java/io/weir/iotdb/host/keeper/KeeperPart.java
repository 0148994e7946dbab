package io.weir.iotdb.host.keeper;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.common.Connections;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;

/** Makes subscriptions outlive their consumers. */
public final class KeeperPart extends Part {
  private final Groups groups;
  private final DurableSubscriptions durable;
  private final Connections connections;
  private final Clock clock;

  public KeeperPart(
      Groups groups, DurableSubscriptions durable, Connections connections, Clock clock) {
    super("keeper", "pipe", "consensus");
    this.groups = groups;
    this.durable = durable;
    this.connections = connections;
    this.clock = clock;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return host.has(Names.CONSENSUS_BROKER)
        ? Optional.empty()
        : Optional.of("subscriptions are durable from IoTDB 2.0.12 on");
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(durable);
    durable.serving.describe(weave);
    new GroupHooks(groups, durable).describe(weave);
    new RequestHooks(durable).describe(weave);
    new TimeoutHooks(durable, connections, clock).describe(weave);
    new StatementHooks(durable.keeper).describe(weave);
    weave.on(Names.INTERNAL_SERVICE).advise("testConnectionEmptyRPC", 0, Peers.Asked.class);
    weave.prepare(durable::start);
  }
}
