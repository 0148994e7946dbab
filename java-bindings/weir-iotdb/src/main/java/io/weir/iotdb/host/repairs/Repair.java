package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import java.util.Optional;

/**
 * The cure of one fault of IoTDB's. A subclass says what the fault is, how to tell that a host has
 * it, and what cures it.
 */
public abstract class Repair extends Part {
  Repair(String name, String... needs) {
    super(name, needs);
  }

  /**
   * False proves nothing by itself: the members by which the fault is told may be renamed. A repair
   * leaves this as it is while no release is known to be without the fault.
   */
  boolean hasFault(HostClasses host) {
    return true;
  }

  /** Whether the host has the code in question, which for most is one of its brokers. */
  boolean concerns(HostClasses host) {
    return host.has(
        needs().contains(PipeBroker.NAME) ? PipeBroker.RESPONSE : Names.CONSENSUS_BROKER);
  }

  @Override
  public final Optional<String> unneeded(HostClasses host) {
    return concerns(host) && hasFault(host)
        ? Optional.empty()
        : Optional.of("this release does not have the fault");
  }

  /** Whether the host has the code in question, and no sign of the fault in it. */
  public final boolean findsNoSign(HostClasses host) {
    return concerns(host) && !hasFault(host);
  }
}
