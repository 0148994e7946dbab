package io.weir.iotdb.host.common;

import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;

/** The seams of the receiver, through which polls reach either of Weir's brokers. */
public final class ReceiverSeams {
  public static final String RECEIVER = Names.SUBSCRIPTION + "receiver.SubscriptionReceiverV1";

  private ReceiverSeams() {}

  public static void describe(Weave weave, AgentOptions options) {
    DataNodeFacts.describe(weave, options);
    Seams receiver =
        weave
            .on(RECEIVER)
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
    ConnectionHooks.describe(receiver);
    Access.describe(weave, receiver);
    NameLimits.describe(weave);
    Seams brokers = weave.on(Names.BROKER_AGENT);
    brokers.adviseRefusing("poll", brokers.arity("poll", 4, 3), ReceiverHooks.PollAdvice.class);
  }
}
