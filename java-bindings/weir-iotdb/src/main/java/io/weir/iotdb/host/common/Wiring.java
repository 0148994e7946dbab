package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.pipe.PageStore;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import java.util.function.Supplier;

/** The agent's objects, for the hooks to reach. */
public final class Wiring {
  private static volatile Wiring installed;

  public final Clock clock = Clock.SYSTEM;
  public final DataNodeFacts facts = new DataNodeFacts();
  public final Protocol protocol = new Protocol();
  public final Groups groups;
  public final PageStore pages;
  public final NodeStatus status;

  private Wiring(AgentOptions options, Supplier<HostReport> report) {
    groups = new Groups(options, facts, new LossBook(clock), clock);
    pages = new PageStore(options.replayMemoryBytes(), options.spillDir(), clock);
    status = new NodeStatus(groups, pages, protocol, report, clock);
  }

  public static void install(AgentOptions options, HostReport report) {
    installed = new Wiring(options, () -> report);
    installed.facts.checksSizes = !report.unservedBrokers().isEmpty();
    Chore.start(
        "weir-tick",
        1000,
        "a periodic check fails; until it works again, lag may be stale and leases end late",
        installed.groups::tick);
  }

  public static Wiring get() {
    return installed;
  }
}
