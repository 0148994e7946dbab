package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.ReceiverSeams;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Serves the topics of IoTDB's consensus broker, whose queues stay the host's. */
public final class ConsensusBroker implements Part {
  public static final String NAME = "consensus";

  private static final String QUEUE = Names.CONSENSUS_QUEUE;

  private final AgentOptions options;
  private final List<String> needs;

  /** It needs the repairs without which its lag and status would hide lost rows. */
  public ConsensusBroker(AgentOptions options, String... needs) {
    this.options = options;
    this.needs = Arrays.asList(needs);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return absence(host);
  }

  static Optional<String> absence(HostClasses host) {
    return host.has(Names.CONSENSUS_BROKER)
        ? Optional.empty()
        : Optional.of("this release has no consensus broker");
  }

  @Override
  public List<String> needs() {
    return needs;
  }

  @Override
  public void describe(Weave weave) {
    ReceiverSeams.describe(weave, options);
    describeBroker(weave);
    describeQueue(weave);
    EventEntries.describe(weave, Names.PROTOCOL + "SubscriptionCommitContext");
    weave.on(Names.COMMITS).implement(Views.CommitsView.class);
    weave
        .on(Names.CONSENSUS + "ConsensusRegionRuntimeState")
        .implement(Views.RuntimeStateView.class);
    weave
        .on(Names.CONSENSUS + "ConsensusLogToTabletConverter")
        .implement(Views.ConverterView.class);
    weave.on(Names.CONSUMER_AGENT).implement(Views.ConsumersView.class);
    weave.on(Names.PROTOCOL + "TopicProgress").implement(Views.TopicProgressView.class);
    weave.on(Names.PROTOCOL + "RegionProgress").implement(Views.RegionProgressView.class);
    Scopes scopes = Scopes.describe(weave);
    weave.prepare(() -> Hooks.install(new Hooks(scopes)));
  }

  private static void describeBroker(Weave weave) {
    String remove = "closeAndRemoveConsensusPrefetchingQueues";
    String rollBack = "rollbackConsensusPrefetchingQueues";
    Seams broker = weave.on(Names.CONSENSUS_BROKER);
    broker
        .implement(Views.BrokerView.class)
        .replace("poll", 4, BrokerAdvice.NoPoll.class)
        .advise("commit", 3, BrokerAdvice.Answered.class)
        .advise("refreshInFlightEventLeases", 2, BrokerAdvice.Answered.class)
        .advise("bindConsensusPrefetchingQueue", 11, BrokerAdvice.Bound.class)
        .advise("unbindByRegion", 1, BrokerAdvice.RegionRemoved.class)
        .advise(remove, broker.arity(remove, 2, 3), BrokerAdvice.TopicRemoved.class);
    Seams agent =
        weave
            .on(Names.BROKER_AGENT)
            .advise("unbindConsensusPrefetchingQueue", 2, BrokerAdvice.Unsubscribed.class)
            .advise("dropBroker", 1, BrokerAdvice.GroupDropped.class)
            .advise("applyRuntimeStateForRegion", 2, BrokerAdvice.Leader.class);
    if (broker.has(rollBack)) {
      agent.advise(rollBack, 3, BrokerAdvice.Unsubscribed.class);
    }
    String setUp = "setupConsensusQueueForTopic";
    Seams setup =
        weave
            .on(Names.CONSENSUS_SETUP)
            .advise("matchesTopicDatabase", 2, BrokerAdvice.NarrowScope.class);
    if (setup.arity(setUp, 4, 5) == 4) {
      setup.advise(setUp, 4, BrokerAdvice.Subscribed.class);
    } else {
      setup.advise(setUp, 5, BrokerAdvice.SubscribedInModel.class);
    }
  }

  private static void describeQueue(Weave weave) {
    String enqueue = "createAndEnqueueEvent";
    Seams queue = weave.on(QUEUE);
    queue
        .implement(Views.QueueView.class)
        .advise(enqueue, queue.arity(enqueue, 5, 7), QueueAdvice.EventReady.class)
        .advise("ackSilent", 2, QueueAdvice.Committed.class)
        .advise("applySeekResetUnderWriteLock", 1, QueueAdvice.Sought.class)
        .advise("setActive", 1, QueueAdvice.RoleChanged.class)
        .advise(
            "getLag",
            0,
            queue.has("getProgressSnapshot")
                ? QueueAdvice.PublishedLag.class
                : QueueAdvice.TrueLag.class);
    Seams event =
        weave
            .on(Names.EVENT)
            .implement(Views.EventView.class)
            .advise("isPoisoned", 0, QueueAdvice.NeverPoisoned.class);
    if (queue.has("requeue")) {
      queue.implement(Views.RequeueView.class);
    } else {
      event.implement(Views.LeaseStartView.class);
    }
    if (weave.host().has(Names.EVENT, "pollable", 1)) {
      queue
          .implement(Views.TopicLeaseView.class)
          .advise("getRecycleUncommittedEventIntervalMs", 0, QueueAdvice.GivenLease.class);
      event.implement(Views.LeasedEventView.class);
    }
    if (queue.has("pendingActivationRuntimeState")) {
      queue.implement(Views.ActivationView.class);
    }
    weave.on(QUEUE + "$DeliveryBatchState").implement(Views.BatchView.class);
    weave.on(QUEUE + "$InFlightEventKey").implement(Views.LeaseKeyView.class);
  }
}
