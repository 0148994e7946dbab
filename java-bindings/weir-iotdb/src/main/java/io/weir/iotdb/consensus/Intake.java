package io.weir.iotdb.consensus;

import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.store.SpillFault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Takes a Region's events from the host as consumers need them, and cuts them into slices. */
final class Intake {
  /** Half of the default {@code queue-capacity}, so that no offer is refused. */
  private static final int MOST_SLICES = 500_000;

  /** A poll waits this long for another that is at it. The first may read the whole WAL. */
  private static final long PATIENCE_MS = 20;

  private final Place place;
  private final RegionQueue queue;
  private final Codec codec;
  private final Outbox outbox;
  private final Room.Share share;
  private final QueueStarter starter;
  private final PendingErrors errors;
  private final ReentrantLock taking = new ReentrantLock();
  private boolean byDevice;
  private volatile long stuckBytes;
  private volatile RuntimeException fault;

  /** What one poll wants. */
  static final class Demand {
    final Poll poll;
    final boolean byDevice;

    /** How much should wait to be sent. */
    final long bytes;

    /** The largest message that every consumer can receive. */
    final long mostMessageBytes;

    Demand(Poll poll, boolean byDevice, long bytes, long mostMessageBytes) {
      this.poll = poll;
      this.byDevice = byDevice;
      this.bytes = bytes;
      this.mostMessageBytes = mostMessageBytes;
    }
  }

  Intake(Place place, Outbox outbox, Room.Share share, QueueStarter starter, PendingErrors errors) {
    this.place = place;
    this.queue = place.queue;
    this.codec = queue.codec();
    this.outbox = outbox;
    this.share = share;
    this.starter = starter;
    this.errors = errors;
  }

  /** Takes more, unless enough waits that can be sent. */
  void topUp(Demand demand) {
    if (outbox.unsentBytes() - stuckBytes < demand.bytes && share.mayGrow()) {
      take(demand);
    }
  }

  /** For an idle consumer: what waits is of others' devices. Returns whether it took any. */
  boolean lookFurther(Demand demand) {
    return queue.readyEvents() > 0 && share.isPlenty() && take(demand);
  }

  /** Call it about once a second. */
  void recount() {
    stuckBytes = outbox.stuckBytes();
  }

  /** Throws what the host threw when it was last asked. */
  void checkHost() {
    RuntimeException last = fault;
    if (last != null && queue.isLeader()) {
      throw last;
    }
  }

  private boolean take(Demand demand) {
    try {
      if (!queue.isLeader() || !taking.tryLock(PATIENCE_MS, TimeUnit.MILLISECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    List<Object> events = new ArrayList<>();
    try {
      boolean took = mayTake(demand) && takeInto(events, demand);
      fault = null;
      return took;
    } catch (SpillFault.NotKept logged) {
      return false;
    } catch (IOException e) {
      fault = new UncheckedIOException(e);
      return false;
    } catch (RuntimeException e) {
      fault = e;
      return false;
    } finally {
      try {
        events.forEach(queue::putBack);
      } finally {
        taking.unlock();
      }
    }
  }

  /** Rows with keys and rows without have no order between them, so a change waits for the old. */
  private boolean mayTake(Demand demand) {
    int count = outbox.count();
    byDevice = count == 0 ? demand.byDevice : byDevice;
    return byDevice == demand.byDevice && count < MOST_SLICES;
  }

  /** Leaves in the list the events that it took and could not pass on. */
  private boolean takeInto(List<Object> events, Demand demand) throws IOException {
    long bytes = 0;
    while (bytes < demand.bytes) {
      Object event = queue.isDormant() ? starter.startFor(demand.poll) : queue.take();
      if (event == null) {
        break;
      }
      Codec.Kind kind = codec.kindOf(event);
      if (kind == Codec.Kind.ERROR) {
        errors.add(place.region, demand.poll.consumer(), event);
        break;
      } else if (kind == Codec.Kind.WATERMARK) {
        // It overtakes the rows that it speaks of. They are counted in the order that they move.
        outbox.addWatermark(
            event, events.size() + Math.min(1, queue.lingering()) + queue.readyEvents());
      } else {
        events.add(event);
        bytes += codec.bytesOf(event);
      }
    }
    boolean took = false;
    while (!events.isEmpty() && passOn(nextBatch(events), demand)) {
      took = true;
    }
    return took;
  }

  /** The more events are cut together, the fewer and larger are the slices of a device. */
  private List<Object> nextBatch(List<Object> events) {
    Object first = events.get(0);
    int end = 1;
    while (byDevice
        && end < events.size()
        && codec.writerOf(events.get(end)) == codec.writerOf(first)
        && queue.generationOf(events.get(end)) == queue.generationOf(first)) {
      end++;
    }
    return events.subList(0, end);
  }

  private boolean passOn(List<Object> batch, Demand demand) throws IOException {
    List<Object> events = new ArrayList<>(batch);
    List<Slice> slices =
        Slice.store(codec.cut(events, byDevice, demand.mostMessageBytes), place.room.store);
    if (!outbox.add(events, slices)) {
      slices.forEach(Slice::free);
      return false;
    }
    batch.clear();
    queue.freeRows(events);
    return true;
  }
}
