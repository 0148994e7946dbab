package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.broker.Frames;
import io.weir.releases.HostGroup;
import io.weir.releases.classes.CallCounts;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/** The host's {@link ConsensusPrefetchingQueue}, filled by a test in place of the WAL's reader. */
final class RealQueue implements HostGroup.Queue {
  private final ConsensusPrefetchingQueue queue;
  private long written;

  RealQueue(ConsensusPrefetchingQueue queue) {
    this.queue = queue;
  }

  @Override
  public void write(int... sizes) {
    Object batch = Privates.get(queue, "lingerBatch");
    MethodType flush = MethodType.methodType(boolean.class, batch.getClass(), long.class);
    for (int size : sizes) {
      // A size is all that the event takes of a frame.
      int payloadBytes = size * RealGroup.UNIT_BYTES - (int) new Frames(false).sizeOf(0);
      Privates.<List<?>>get(batch, "tablets").addAll(Collections.nCopies(payloadBytes, null));
      Privates.set(batch, "entryCount", 1);
      // The entry's index, time and sequence number, by which a redelivery looks for it in the WAL.
      Privates.<ByteArrayOutputStream>get(batch, "replayPositions").writeBytes(new byte[3]);
      Privates.set(batch, "lastLocalSeq", ++written);
      long generation = Privates.<AtomicLong>get(queue, "seekGeneration").get();
      assertEquals(true, Privates.call(queue, "flushBatch", flush, batch, generation));
    }
  }

  @Override
  public void failToRead(String message) {
    Privates.<AtomicReference<String>>get(queue, "pendingWalReplayError").set(message);
  }

  @Override
  public boolean isActive() {
    return queue.isActive();
  }

  @Override
  public long publishedLag() {
    return queue.getLag();
  }

  @Override
  public int requeues() {
    return CallCounts.of(queue);
  }
}
