package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Writes;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeTaskMeta;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.consensus.iot.logdispatcher.LogDispatcher;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;

/**
 * Has a node that gets a Region back number its entries on from where it left off.
 *
 * <p>A migrated replica starts at 1. If its node had the Region before, pipes have those numbers in
 * their progress, and at their next start pass over the new files as already sent. IoTDB makes the
 * same jump itself when a node's WAL is behind what it has replicated.
 */
public final class EntryNumbers extends Repair {
  /** {@code IoTConsensusServerImpl}. */
  public interface NumberingView {
    @Reads("consensusReqReader")
    ConsensusReqReader weirLog();

    /** The last number that was passed over. */
    @Keeps("weirUnusedNumbers")
    long weirUnusedNumbers();

    @Keeps("weirUnusedNumbers")
    void weirUnusedNumbers(long last);
  }

  /** {@code LogDispatcher}, whose monitor guards its list. */
  public interface SendersView {
    @Reads("threads")
    List<LogDispatcher.LogDispatcherThread> weirByPeer();
  }

  /** {@code WALNode}. */
  public interface LogView {
    @Reads("buffer")
    BufferView weirBuffer();
  }

  /** {@code AbstractWALBuffer}. */
  public interface BufferView {
    @Writes("currentSearchIndex")
    void weirLastNumber(long number);
  }

  /** A consensus broker that Weir does not serve would not follow the jump. */
  public EntryNumbers() {
    super("entry-numbers", PipeBroker.NAME, ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    Stamps.describe(weave);
    Pipes.describe(weave);
    weave.on(Names.REPLICA).implement(NumberingView.class).advise("loadSnapshot", 1, Arrived.class);
    weave.on(Names.DISPATCHER).implement(SendersView.class);

    weave.on(Names.WAL_NODE).implement(LogView.class);
    weave.on(Names.WAL + "buffer.AbstractWALBuffer").implement(BufferView.class);
    if (weave.host().has(Names.CONSENSUS_QUEUE)) {
      weave.on(Names.CONSENSUS_QUEUE).advise("resetSubscriptionWALPosition", 1, Reading.class);
    }
  }

  /** The replica takes no write until the migration has activated it. */
  public static void goOn(IoTConsensusServerImpl replica) {
    long last = lastUsed(replica.getThisNode().getGroupId());
    ConsensusReqReader wal = ((NumberingView) replica).weirLog();
    if (last > replica.getSearchIndex() && wal instanceof WALNode) {
      skipTo(replica, (WALNode) wal, last);
    }
  }

  private static long lastUsed(ConsensusGroupId region) {
    Stream<ProgressIndex> ofPipes =
        Pipes.all()
            .map(
                pipe -> pipe.getRuntimeMeta().getConsensusGroupId2TaskMetaMap().get(region.getId()))
            .filter(Objects::nonNull)
            .map(PipeTaskMeta::getProgressIndex);
    return Stamps.lastEntry(Stream.concat(Stamps.ofFiles(region), ofPipes), DataNodeFacts.nodeId());
  }

  /** The senders go first: they would wait for the skipped entries, and a restart follows them. */
  private static void skipTo(IoTConsensusServerImpl replica, WALNode wal, long last) {
    SendersView senders = (SendersView) replica.getLogDispatcher();
    synchronized (senders) {
      senders.weirByPeer().forEach(sender -> sender.getController().update(last, true));
    }
    ((NumberingView) replica).weirUnusedNumbers(last);
    replica.getIndexObject().set(last);
    ((LogView) wal).weirBuffer().weirLastNumber(last);
    // The next file is named after the number, which is how a restart finds it.
    wal.rollWALFile();
  }

  static final class Arrived {
    @Advice.OnMethodExit
    static void exit(@Advice.This IoTConsensusServerImpl replica) {
      goOn(replica);
    }
  }

  /** A consensus queue was bound before the jump, and would take the numbers for a backlog. */
  static final class Reading {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("serverImpl") IoTConsensusServerImpl replica,
        @Advice.FieldValue("nextExpectedSearchIndex") AtomicLong next) {
      long unused = ((NumberingView) replica).weirUnusedNumbers();
      if (unused > 0 && next.get() <= unused) {
        next.set(unused + 1);
      }
    }
  }
}
