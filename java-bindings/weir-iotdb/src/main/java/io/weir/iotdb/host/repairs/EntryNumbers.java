package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Writes;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMeta;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeTaskMeta;
import org.apache.iotdb.consensus.common.Peer;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.consensus.iot.logdispatcher.IndexController;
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
    Peer getThisNode();

    @Reads("searchIndex")
    AtomicLong weirLastNumber();

    @Reads("logDispatcher")
    SendersView weirSenders();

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
    List<SenderView> weirByPeer();
  }

  /** {@code LogDispatcher.LogDispatcherThread}. */
  public interface SenderView {
    @Reads("controller")
    IndexController weirSent();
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

  /** No release is known to be without it. */
  @Override
  boolean hasFault(HostClasses host) {
    return true;
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(EntryNumbers.class);
    Stamps.describe(weave);
    Pipes.describe(weave);
    weave.on(Names.REPLICA).implement(NumberingView.class).advise("loadSnapshot", 1, Arrived.class);
    weave.on(Names.DISPATCHER).implement(SendersView.class);
    weave.on(Names.SENDER).implement(SenderView.class);
    weave.on(Names.WAL_NODE).implement(LogView.class);
    weave.on(Names.WAL + "buffer.AbstractWALBuffer").implement(BufferView.class);
    if (weave.host().has(Names.CONSENSUS_QUEUE)) {
      weave.on(Names.CONSENSUS_QUEUE).advise("resetSubscriptionWALPosition", 1, Reading.class);
    }
  }

  /** The replica takes no write until the migration has activated it. */
  public static void goOn(Object host) {
    NumberingView replica = (NumberingView) host;
    long last = lastUsed(replica.getThisNode().getGroupId());
    if (last > replica.weirLastNumber().get() && replica.weirLog() instanceof WALNode) {
      skipTo(replica, last);
    }
  }

  private static long lastUsed(ConsensusGroupId region) {
    int node = DataNodeFacts.nodeId();
    long last = new Stamps(region).lastEntries().getOrDefault(node, 0L);
    for (PipeMeta pipe : Pipes.all()) {
      PipeTaskMeta task =
          pipe.getRuntimeMeta().getConsensusGroupId2TaskMetaMap().get(region.getId());
      if (task != null) {
        last = Math.max(last, Stamps.lastEntries(task.getProgressIndex()).getOrDefault(node, 0L));
      }
    }
    return last;
  }

  /** The senders go first: they would wait for the skipped entries, and a restart follows them. */
  private static void skipTo(NumberingView replica, long last) {
    SendersView senders = replica.weirSenders();
    synchronized (senders) {
      senders.weirByPeer().forEach(sender -> sender.weirSent().update(last, true));
    }
    replica.weirUnusedNumbers(last);
    replica.weirLastNumber().set(last);
    ((LogView) replica.weirLog()).weirBuffer().weirLastNumber(last);
    // The next file is named after the number, which is how a restart finds it.
    ((WALNode) replica.weirLog()).rollWALFile();
  }

  static final class Arrived {
    private Arrived() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object replica) {
      goOn(replica);
    }
  }

  /** A consensus queue was bound before the jump, and would take the numbers for a backlog. */
  static final class Reading {
    private Reading() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("serverImpl") Object replica,
        @Advice.FieldValue("nextExpectedSearchIndex") AtomicLong next) {
      long unused = ((NumberingView) replica).weirUnusedNumbers();
      if (unused > 0 && next.get() <= unused) {
        next.set(unused + 1);
      }
    }
  }
}
