package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.releases.HostGroup;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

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
      Privates.<List<Tablet>>get(batch, "tablets").add(row(++written, size));
      Privates.set(batch, "entryCount", 1);
      // The entry's index, time and sequence number, by which a redelivery looks for it in the WAL.
      Privates.<ByteArrayOutputStream>get(batch, "replayPositions").writeBytes(new byte[3]);
      Privates.set(batch, "lastLocalSeq", written);
      long generation = Privates.<AtomicLong>get(queue, "seekGeneration").get();
      assertEquals(true, Privates.call(queue, "flushBatch", flush, batch, generation));
    }
  }

  private static Tablet row(long time, int size) {
    Binary[] values = {new Binary(new byte[size * RealGroup.UNIT_BYTES])};
    List<IMeasurementSchema> schemas = List.of(new MeasurementSchema("s", TSDataType.BLOB));
    return new Tablet("root.db.d", schemas, new long[] {time}, new Object[] {values}, null, 1);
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
  public List<Integer> eventsAndThoseWithRows() {
    Collection<SubscriptionEvent> events =
        Privates.<Map<?, SubscriptionEvent>>get(queue, "outstandingEventsByCommitContext").values();
    return List.of(
        events.size(), (int) events.stream().filter(event -> !event.isPayloadDetached()).count());
  }

  @Override
  public void follow() {
    queue.setActive(false);
  }
}
