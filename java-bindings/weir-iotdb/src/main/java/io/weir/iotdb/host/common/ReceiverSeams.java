package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import java.util.ArrayList;
import java.util.List;

/** The seams of the receiver, through which polls reach either of Weir's brokers. */
public final class ReceiverSeams {

  private static final long TICK_MS = 1000;

  private final Groups groups;
  private final DataNodeFacts facts;
  private final Connections connections;
  private final ReceiverHooks hooks;
  private boolean started;

  public ReceiverSeams(
      Groups groups, DataNodeFacts facts, Connections connections, ReceiverHooks hooks) {
    this.groups = groups;
    this.facts = facts;
    this.connections = connections;
    this.hooks = hooks;
  }

  /** Each broker's part calls this. */
  public void describe(Weave weave) {
    facts.describe(weave);
    weave.wire(groups);
    weave.wire(hooks);
    Seams receiver =
        weave
            .on(Names.RECEIVER)
            .filterCall(
                "handlePipeSubscribePollInternal",
                1,
                "getMaxBytes",
                ReceiverHooks.class,
                "takeFrameSize")
            .adviseRefusing("subscribe", 2, ReceiverHooks.Subscribe.class)
            .advise(
                "handlePipeSubscribeUnsubscribeInternal", 1, ReceiverHooks.UnsubscribeRequest.class)
            .advise("unsubscribe", 2, ReceiverHooks.Unsubscribe.class);
    connections.describe(weave, receiver);
    Seams brokers = weave.on(Names.BROKER_AGENT);
    brokers.adviseRefusing("poll", brokers.arity("poll", 4, 3), ReceiverHooks.PollAdvice.class);
    List<Access.Check> checks = describeAccess(weave, receiver);
    weave.prepare(() -> start(checks));
  }

  private static List<Access.Check> describeAccess(Weave weave, Seams receiver) {
    List<Access.Check> checks = new ArrayList<>();
    if (NewerMembers.has(weave, Names.TOPIC_AGENT, "checkTopicOwners")) {
      checks.add(new Access.OwnerCheck());
    }
    if (NewerMembers.has(weave, Names.TOPIC_AGENT, "checkTopicReadPermissions")) {
      receiver.implement(Access.UserView.class);
      checks.add(new Access.RightsCheck());
    }
    checks.forEach(check -> weave.uses(check.getClass()));
    return checks;
  }

  private void start(List<Access.Check> checks) {
    if (started) {
      return;
    }
    started = true;
    Chore.start(
        "weir-tick",
        TICK_MS,
        "a periodic check fails; until it works again, lag may be stale and leases end late",
        groups::tick);
    if (!checks.isEmpty()) {
      new Access(connections, checks).start();
    }
  }
}
