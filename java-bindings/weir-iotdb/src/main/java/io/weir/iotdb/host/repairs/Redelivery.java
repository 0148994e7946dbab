package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.weave.Weave;
import java.lang.reflect.Field;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Lets an event that has come back be delivered again.
 *
 * <p>The host forgets an event's rows once it has sent them, and reads them from the WAL if they
 * are needed again. While that fails, the event stays at the head and the Region delivers nothing.
 * It fails as long as a trickle of writes keeps the rows in the WAL's buffer. It fails for good if
 * the WAL has them in other tablets than the write had, as when that mixed late rows with new ones.
 */
public final class Redelivery extends Repair {
  private static final String RECORD = Names.CONSENSUS_QUEUE + "$DeliveryBatchRecord";
  private static final String TABLETS = "tabletCount";

  public Redelivery() {
    super("redelivery", ConsensusBroker.NAME, WholeWrites.NAME);
  }

  @Override
  public void describe(Weave weave) {
    WalSync.describe(weave);
    if (!weave.on(RECORD).has(TABLETS)) {
      weave.misfit(RECORD, "has no field " + TABLETS);
    }
    weave
        .on(Names.CONSENSUS_QUEUE)
        .advise("readDeliveryBatch", 2, Read.class)
        .filterCall(
            "restorePayloadForDelivery", 1, "estimateTabletsBytes", Redelivery.class, "anySize");
  }

  /** The host has found each write, whole. It sends this count, and the client checks it. */
  public static void hasRead(Object record, List<?> tablets) throws ReflectiveOperationException {
    if (tablets != null) {
      Field count = record.getClass().getDeclaredField(TABLETS);
      count.setAccessible(true);
      count.setInt(record, tablets.size());
    }
  }

  /** The same rows in more tablets take a little more than the host has reserved. */
  public static long anySize(long bytes, Object queue) {
    return 0;
  }

  static final class Read {
    @Advice.OnMethodEnter
    static void enter(@Advice.This ConsensusPrefetchingQueue queue) {
      WalSync.awaitIfBuffered(QueueView.of(queue).weirWal());
    }

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(1) Object record, @Advice.Return List<?> tablets)
        throws ReflectiveOperationException {
      hasRead(record, tablets);
    }
  }
}
