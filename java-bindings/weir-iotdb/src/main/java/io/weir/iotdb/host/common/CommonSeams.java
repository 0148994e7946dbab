package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;

/** The seams that every known host has. */
public final class CommonSeams {
  private static final String ROOT = "org.apache.iotdb.db.subscription.";
  public static final String QUEUE = ROOT + "broker.SubscriptionPrefetchingQueue";
  private static final String INPUT = ROOT + "broker.SubscriptionBlockingPendingQueue";
  public static final String EVENT = ROOT + "event.SubscriptionEvent";
  public static final String TABLET_BATCH = ROOT + "event.batch.SubscriptionPipeTabletEventBatch";
  public static final String WRITTEN_FILE = ROOT + "event.pipe.SubscriptionPipeTsFileBatchEvents";

  private CommonSeams() {}

  public static void describe(Weave weave, String extractorClass) {
    describeReceiver(weave);
    describeQueues(weave);
    describeEvents(weave);
    weave
        .on(extractorClass)
        .implement(HostViews.ExtractorView.class)
        .advise("start", 0, Extractors.Start.class)
        .advise("close", 0, Extractors.Close.class);
  }

  private static void describeReceiver(Weave weave) {
    weave
        .on(ROOT + "receiver.SubscriptionReceiverV1")
        .filterCall(
            "handlePipeSubscribePollInternal",
            1,
            "getMaxBytes",
            ReceiverHooks.class,
            "takeFrameSize")
        .advise("handlePipeSubscribeCloseInternal", 1, ReceiverHooks.Close.class)
        .advise("closeConsumer", 1, ReceiverHooks.Drop.class)
        .advise("subscribe", 2, ReceiverHooks.Subscribe.class)
        .advise("handlePipeSubscribeUnsubscribeInternal", 1, ReceiverHooks.UnsubscribeRequest.class)
        .advise("unsubscribe", 2, ReceiverHooks.Unsubscribe.class);
    Seams brokers = weave.on(ROOT + "agent.SubscriptionBrokerAgent");
    brokers.advise("poll", brokers.has("poll", 4) ? 4 : 3, ReceiverHooks.PollAdvice.class);
  }

  private static void describeQueues(Weave weave) {
    Seams queue =
        weave
            .on(QUEUE)
            .implement(HostViews.QueueView.class)
            .advise("poll", 1, QueueAdvice.Skip.class)
            .advise("tryPrefetch", 0, QueueAdvice.Throttle.class)
            .advise("cleanUpInternal", 0, QueueAdvice.CleanUp.class)
            .advise("getPipeEventCount", 0, QueueAdvice.CountEntries.class)
            .advise("getPrefetchedEventCount", 0, QueueAdvice.CountPrefetched.class)
            .advise("getSubscriptionUncommittedEventCount", 0, QueueAdvice.CountUncommitted.class);
    replace(queue, "ackInternal", 2, QueueAdvice.Ack.class);
    replace(queue, "nackInternal", 2, QueueAdvice.Nack.class);
    replace(
        weave.on(ROOT + "broker.SubscriptionPrefetchingTabletQueue"),
        "pollTabletsInternal",
        3,
        QueueAdvice.ReadPage.class);
    replace(
        weave.on(ROOT + "broker.SubscriptionPrefetchingTsFileQueue"),
        "pollTsFileInternal",
        3,
        QueueAdvice.ReadPage.class);
    weave.on(INPUT).implement(HostViews.InputView.class);
  }

  private static void describeEvents(Weave weave) {
    weave
        .on(EVENT)
        .implement(HostViews.EventView.class)
        .requireOverridable("getCurrentResponseByteBuffer", "()Ljava/nio/ByteBuffer;")
        .requireOverridable("invalidateCurrentResponseByteBuffer", "()V");
    weave.on(ROOT + "event.batch.SubscriptionPipeEventBatch").implement(HostViews.BatchView.class);
    weave
        .on(ROOT + "event.batch.SubscriptionPipeEventBatches")
        .implement(HostViews.BatchesView.class);
    weave
        .on(ROOT + "event.pipe.SubscriptionPipeTabletBatchEvents")
        .implement(HostViews.BatchContentView.class);
    weave.on(WRITTEN_FILE).implement(HostViews.BatchContentView.class);
    weave
        .on(ROOT + "event.pipe.SubscriptionPipeTsFilePlainEvent")
        .implement(HostViews.FileContentView.class);
  }

  /** Leaves a method's body out, and lets exit advice give its result. */
  public static void replace(Seams seams, String method, int arity, Class<?> exitAdvice) {
    seams.advise(method, arity, QueueAdvice.Skip.class, exitAdvice);
  }
}
