package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.LossWatch;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.Views.BrokerView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;

/** Counts the entries that a consensus queue will never deliver, and warns of retention. */
public final class LossSeams implements Part {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface WatchedView {
    @Keeps("weirLossWatch")
    LossWatch weirLossWatch();

    @Keeps("weirLossWatch")
    void weirLossWatch(LossWatch watch);

    @Reads("retentionPolicy")
    RetentionView weirRetention();

    long getUnreadableWalFileCount();
  }

  /** {@code SubscriptionWalRetentionPolicy}. A bound that is not positive is none. */
  public interface RetentionView {
    long getRetentionBytes();

    long getRetentionMs();
  }

  @Override
  public String name() {
    return HostReport.LOSSES;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return ConsensusBroker.absence(host);
  }

  @Override
  public List<String> needs() {
    return Collections.singletonList(ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    Replicas.describe(weave);
    Positions.describe(weave);
    Stamps.describe(weave);
    Writers.describe(weave);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(WatchedView.class)
        .advise("<init>", 12, Created.class)
        .advise("advanceLocalCursorIfPresent", 1, Advances.class)
        .advise("reportWalGapBefore", 1, AdvancesTo.class)
        .advise("applySeekResetUnderWriteLock", 1, Sought.class)
        .advise("setActive", 1, StepsDown.class);
    weave
        .on("org.apache.iotdb.consensus.iot.SubscriptionWalRetentionPolicy")
        .implement(RetentionView.class);
    weave
        .on(Names.CONSENSUS_BROKER)
        .advise("unbindByRegion", 1, RegionLeaves.class)
        .advise("closeAndRemoveConsensusPrefetchingQueues", 3, SubscriptionEnds.class);
    weave.prepare(() -> Hooks.get().addUpkeep(LossSeams::tend));
  }

  public static void created(Object host) {
    QueueView queue = (QueueView) host;
    ((WatchedView) host)
        .weirLossWatch(
            new LossWatch(
                Wal.firstIndex(queue.weirWal()),
                Replicas.of(queue),
                (cause, entries) -> Hooks.get().lost(queue, cause, entries)));
  }

  private static LossWatch watch(QueueView queue) {
    return ((WatchedView) queue).weirLossWatch();
  }

  private static void tend(QueueView queue) {
    look(queue);
    long lag = lag(queue);
    watch(queue).unreadable(((WatchedView) queue).getUnreadableWalFileCount());
    RetentionView retention = ((WatchedView) queue).weirRetention();
    long used =
        lag == 0
            ? 0
            : Wal.retentionUsedPercent(
                queue.weirWal(),
                queue.getCurrentReadSearchIndex(),
                retention.getRetentionBytes(),
                retention.getRetentionMs());
    Hooks.get().withTopic(queue, topic -> topic.noteRetentionUsed(Hooks.regionOf(queue), used));
  }

  /** It is 0 on a follower. */
  private static long lag(QueueView queue) {
    return Hooks.get().lag(queue, 0, 0);
  }

  /** A count that rises with each entry of the Region. */
  private static long written(QueueView queue) {
    return queue.weirWal().getCurrentSearchIndex() + Writers.replicated(queue);
  }

  private static void look(QueueView queue) {
    watch(queue).look(Replicas.of(queue), written(queue));
  }

  public static void advances(Object host, long index) {
    QueueView queue = (QueueView) host;
    long next = queue.getCurrentReadSearchIndex();
    if (index > next) {
      watch(queue)
          .skips(
              Math.max(next, ownCommitted(queue) + 1),
              index,
              Wal.firstIndex(queue.weirWal()),
              ((WatchedView) queue).getUnreadableWalFileCount() > 0
                  || Wal.hasQuarantinedFile(queue.weirWal()));
    }
  }

  /** A queue may start at an index that was committed, and has gone for that reason. */
  private static long ownCommitted(QueueView queue) {
    return committedByNode(queue).getOrDefault(DataNodeFacts.nodeId(), 0L);
  }

  private static Map<Integer, Long> committedByNode(QueueView queue) {
    return Positions.byNode(Positions.committed(queue), Positions.PositionView::getLocalSeq);
  }

  public static void sought(Object host) {
    QueueView queue = (QueueView) host;
    watch(queue).sought(Wal.firstIndex(queue.weirWal()));
  }

  public static void stepsDown(Object host) {
    handOver((QueueView) host, OptionalInt.of(((QueueView) host).weirLeader()));
  }

  public static void regionLeaves(Object broker, Object regionId) {
    ((BrokerView) broker)
        .weirQueuesByTopic().values().stream()
            .flatMap(List::stream)
            .filter(queue -> queue.weirRegionId().equals(regionId))
            .forEach(queue -> handOver(queue, OptionalInt.empty()));
  }

  /** The successor counts what it lacks, from the progress and its files' stamps, if it can. */
  private static void handOver(QueueView queue, OptionalInt successor) {
    if (queue.isActive()) {

      look(queue);
      if (watch(queue).hasNewcomers()
          && (committedByNode(queue).isEmpty()
              || !new Stamps(queue.weirRegionId()).areComplete())) {
        watch(queue).handOver(successor, written(queue), lag(queue));
      }
    }
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      created(queue);
    }
  }

  static final class Advances {
    private Advances() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object queue, @Advice.Argument(0) IndexedConsensusRequest entry) {
      advances(queue, entry.getSearchIndex());
    }
  }

  static final class AdvancesTo {
    private AdvancesTo() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue, @Advice.Argument(0) long index) {
      advances(queue, index);
    }
  }

  /** At the entry, since the seek itself may set a damaged file aside. */
  static final class Sought {
    private Sought() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue) {
      sought(queue);
    }
  }

  /** At the entry, since the host then empties the queue. */
  static final class StepsDown {
    private StepsDown() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue, @Advice.Argument(0) boolean active) {
      if (!active) {
        stepsDown(queue);
      }
    }
  }

  static final class RegionLeaves {
    private RegionLeaves() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object broker, @Advice.Argument(0) Object regionId) {
      regionLeaves(broker, regionId);
    }
  }

  static final class SubscriptionEnds {
    private SubscriptionEnds() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("brokerId") String group, @Advice.Argument(0) String topic) {
      Hooks.get().ending(group, topic);
    }
  }
}
