package io.weir.iotdb.host.common;

import io.weir.iotdb.replica.Gaps;
import io.weir.iotdb.replica.Sendings;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.consensus.common.request.DeserializedBatchIndexedConsensusRequest;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;
import org.apache.iotdb.db.conf.IoTDBDescriptor;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;

/**
 * Tells each replica's {@link Sendings} and {@link Gaps} what its peers send. It changes nothing of
 * that.
 */
public final class PeerSeams {
  /** {@code WriterSafeFrontierTracker}, of which each replica has one. */
  public interface TrackerView {
    @Keeps("weirSendings")
    Sendings weirSendings();

    @Keeps("weirSendings")
    void weirSendings(Sendings sendings);

    @Keeps("weirGaps")
    Gaps weirGaps();

    @Keeps("weirGaps")
    void weirGaps(Gaps gaps);
  }

  private PeerSeams() {}

  public static void describe(Weave weave) {
    Stamps.describe(weave);
    weave
        .on(
            "org.apache.iotdb.db.consensus.statemachine.dataregion."
                + "IoTConsensusDataRegionStateMachine")
        .advise("write", 1, Applies.class);
    weave.on(Names.REPLICA).advise("syncLog", 2, Batch.class);
    weave
        .on(Names.TRACKER)
        .implement(TrackerView.class)
        .advise("<init>", 0, Made.class)
        .advise("observePendingWriterSafeTimeBarrier", 3, Idle.class);
  }

  public static Sendings sendingsOf(IoTConsensusServerImpl replica) {
    return ((TrackerView) replica.getWriterSafeFrontierTracker()).weirSendings();
  }

  public static Gaps gapsOf(IoTConsensusServerImpl replica) {
    return ((TrackerView) replica.getWriterSafeFrontierTracker()).weirGaps();
  }

  public static void arrives(IoTConsensusServerImpl replica, int node, Object batch) {
    sendingsOf(replica)
        .arrives(
            node,
            ((DeserializedBatchIndexedConsensusRequest) batch).getStartSyncIndex(),
            IoTDBDescriptor.getInstance().getConfig().getMaxPendingBatchesNum());
  }

  static final class Made {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object tracker) {
      Sendings sendings = new Sendings();
      ((TrackerView) tracker).weirSendings(sendings);
      ((TrackerView) tracker).weirGaps(new Gaps(sendings));
    }
  }

  static final class Batch {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This IoTConsensusServerImpl replica,
        @Advice.Argument(0) int node,
        @Advice.Argument(1) Object batch) {
      arrives(replica, node, batch);
    }
  }

  static final class Applies {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("region") DataRegion region, @Advice.Argument(0) Object write) {
      ReplicaGaps.applies(region, write);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("region") DataRegion region,
        @Advice.Argument(0) Object write,
        @Advice.Return TSStatus result) {
      ReplicaGaps.applied(region, write, result);
    }
  }

  static final class Idle {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object tracker, @Advice.Argument(1) int node, @Advice.Argument(2) long last) {
      ((TrackerView) tracker).weirSendings().isIdle(node, last);
    }
  }
}
