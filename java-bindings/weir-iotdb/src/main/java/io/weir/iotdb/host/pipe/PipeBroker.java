package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.NewerMembers;
import io.weir.iotdb.host.common.ReceiverSeams;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;

/** Serves the topics of IoTDB's pipe broker from Weir's built-in queues. */
public final class PipeBroker extends Part {
  public static final String NAME = "pipe";

  private static final String ROOT = Names.SUBSCRIPTION;
  public static final String QUEUE = ROOT + "broker.SubscriptionPrefetchingQueue";
  private static final String INPUT = ROOT + "broker.SubscriptionBlockingPendingQueue";
  static final String TABLET_BATCH = ROOT + "event.batch.SubscriptionPipeTabletEventBatch";
  static final String WRITTEN_FILE = ROOT + "event.pipe.SubscriptionPipeTsFileBatchEvents";
  public static final String RESPONSE = ROOT + "event.response.SubscriptionEventResponse";
  private static final String SOURCE =
      "org.apache.iotdb.db.pipe.source.dataregion.IoTDBDataRegionSource";
  private static final String SOURCE_BY_OLD_NAME =
      "org.apache.iotdb.db.pipe.extractor.dataregion.IoTDBDataRegionExtractor";

  private final ReceiverSeams receiver;
  private final QueueHooks queues;

  public PipeBroker(ReceiverSeams receiver, QueueHooks queues) {
    super(NAME);
    this.receiver = receiver;
    this.queues = queues;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return host.has(Names.BROKER_AGENT)
        ? Optional.empty()
        : Optional.of("this release has no subscriptions");
  }

  @Override
  public void describe(Weave weave) {
    if (!weave.host().has(RESPONSE)) {
      weave.misfit(RESPONSE, "is missing: this release is too old, and Weir needs 1.3.4 or later");
      return;
    }
    receiver.describe(weave);
    weave.wire(queues);
    weave.wire(queues.extractors);
    describeQueues(weave);
    describeEvents(weave);
    weave
        .on(weave.host().has(SOURCE_BY_OLD_NAME) ? SOURCE_BY_OLD_NAME : SOURCE)
        .implement(HostViews.ExtractorView.class)
        .advise("start", 0, Extractors.Start.class)
        .advise("close", 0, Extractors.Close.class);
    if (BetaSeams.recognises(weave)) {
      BetaSeams.describe(weave);
    } else {
      ChainedSeams.describe(weave, queues);
    }
  }

  private static void describeQueues(Weave weave) {
    Seams queue =
        weave
            .on(QUEUE)
            .implement(HostViews.QueueView.class)
            .skip("poll", 1)
            .advise("tryPrefetch", 0, QueueAdvice.Throttle.class)
            .advise("cleanUpInternal", 0, QueueAdvice.CleanUp.class)
            .advise("getPipeEventCount", 0, QueueAdvice.CountEntries.class)
            .advise("getPrefetchedEventCount", 0, QueueAdvice.CountPrefetched.class)
            .advise("getSubscriptionUncommittedEventCount", 0, QueueAdvice.CountUncommitted.class)
            .replace("ackInternal", 2, QueueAdvice.Ack.class)
            .replace("nackInternal", 2, QueueAdvice.Nack.class);
    if (NewerMembers.has(weave, QUEUE, "refreshInFlightEventLease")) {
      queue.replace("refreshInFlightEventLeaseInternal", 2, QueueAdvice.Renew.class);
    }
    if (NewerMembers.has(weave, Names.TOPIC_AGENT, Names.TOPIC_LEASE)) {
      queue.implement(HostViews.LeaseView.class);
    }
    weave
        .on(ROOT + "broker.SubscriptionPrefetchingTabletQueue")
        .replace("pollTabletsInternal", 3, QueueAdvice.ReadPage.class);
    weave
        .on(ROOT + "broker.SubscriptionPrefetchingTsFileQueue")
        .replace("pollTsFileInternal", 3, QueueAdvice.ReadPage.class);
    weave
        .on(Names.BROKER_AGENT)
        .advise("removePrefetchingQueue", 2, QueueAdvice.Unsubscribed.class);
    weave.on(INPUT).implement(HostViews.InputView.class);
  }

  private static void describeEvents(Weave weave) {
    weave
        .on(Names.EVENT)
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
}
