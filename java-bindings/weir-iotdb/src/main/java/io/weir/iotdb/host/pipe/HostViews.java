package io.weir.iotdb.host.pipe;

import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import java.util.List;
import java.util.Map;
import org.apache.iotdb.commons.pipe.agent.task.connection.UnboundedBlockingPendingQueue;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueueStates;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.db.subscription.event.pipe.SubscriptionPipeEvents;
import org.apache.iotdb.db.subscription.event.response.SubscriptionEventResponse;

/** The private members of the pipe classes of every host, and a class whose name differs. */
public final class HostViews {
  private HostViews() {}

  /** {@code SubscriptionPrefetchingQueue}. */
  public interface QueueView {
    @Reads("brokerId")
    String weirGroup();

    @Reads("topicName")
    String weirTopic();

    @Reads("states")
    SubscriptionPrefetchingQueueStates weirStates();

    @Reads("inputPendingQueue")
    InputView weirInput();

    @Reads("batches")
    BatchesView weirBatches();

    @Calls("tryPrefetch")
    void weirPrefetch();

    @Calls("onEvent")
    boolean weirSealDueBatch();

    @Calls("acquireReadLock")
    void weirLock();

    @Calls("releaseReadLock")
    void weirUnlock();

    @Calls("generateSubscriptionPollErrorResponse")
    SubscriptionEvent weirError(String message);
  }

  /** The same, on a host where a topic may have a lease of its own. */
  public interface LeaseView {
    /** 0 or less means that a lease never ends. */
    @Calls("getRecycleUncommittedEventIntervalMs")
    long weirLeaseMs();
  }

  /** {@code SubscriptionBlockingPendingQueue}. */
  public interface InputView {
    @Reads("inputPendingQueue")
    UnboundedBlockingPendingQueue<?> weirPending();
  }

  /** {@code SubscriptionPipeEventBatches}. */
  public interface BatchesView {
    @Reads("regionIdToBatch")
    Map<Integer, BatchView> weirOpenBatches();
  }

  /** {@code SubscriptionPipeEventBatch}. */
  public interface BatchView {
    @Reads("regionId")
    int weirRegion();

    @Reads("enrichedEvents")
    List<EnrichedEvent> weirEntries();
  }

  /** {@code SubscriptionEvent}. */
  public interface EventView {
    @Reads("pipeEvents")
    SubscriptionPipeEvents weirContent();

    @Reads("response")
    SubscriptionEventResponse<?> weirResponse();
  }

  /** The content of an event that comes from a batch. */
  public interface BatchContentView {
    @Reads("batch")
    BatchView weirBatch();
  }

  /** The content of an event that is one of the DataNode's own files. */
  public interface FileContentView {
    @Reads("tsFileInsertionEvent")
    EnrichedEvent weirFile();
  }

  /** The extractor, later called source, that feeds one Region into a pipe. */
  public interface ExtractorView {
    String getPipeName();

    int getRegionId();

    int getHistoricalTsFileInsertionEventCount();

    int getRealtimeTsFileInsertionEventCount();

    int getTabletInsertionEventCount();
  }
}
