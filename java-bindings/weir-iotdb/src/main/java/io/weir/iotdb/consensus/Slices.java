package io.weir.iotdb.consensus;

import io.weir.Broker;
import io.weir.Offer;
import io.weir.iotdb.broker.Group;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One Region's unsettled slices, kept in step with Weir's queue, until the host drops its events.
 * Not thread-safe.
 */
final class Slices {
  /** A failing slice is cut into so many, so that few tries find the row that fails. */
  private static final int NARROWING = 32;

  final Landmarks landmarks = new Landmarks();

  private final Group group;
  private final Broker<Object> broker;
  private final String topic;
  private final String region;
  private final Codec codec;
  private final Room room;
  private final Room.Share share;
  private final Consumer<Batch> onSettled;
  private final Map<Long, Line> lines = new HashMap<>();
  private int count;
  private int events;
  private long unsentBytes;

  /** The slices of one key, or those without, in order. */
  private static final class Line {
    final Deque<Slice> slices = new ArrayDeque<>(2);
    long unsentBytes;
  }

  /**
   * @param onSettled hears of each batch of which a slice was settled
   */
  Slices(Place place, Room.Share share, Consumer<Batch> onSettled) {
    this.group = place.group;
    this.broker = group.broker();
    this.topic = place.topic;
    this.region = place.region;
    this.codec = place.queue.codec();
    this.room = place.room;
    this.share = share;
    this.onSettled = onSettled;
  }

  int count() {
    return count;
  }

  long unsentBytes() {
    return unsentBytes;
  }

  /** Returns false if Weir refuses them, and then keeps nothing. */
  boolean add(List<Object> cutTogether, List<Slice> slices) {
    if (!group.attempt(topic, () -> offer(slices)) || group.failed()) {
      return false;
    }
    Batch batch = new Batch(cutTogether, codec.writerOf(cutTogether.get(0)), landmarks.taken());
    landmarks.add(batch);
    countEvents(cutTogether.size());
    slices.forEach(slice -> enter(slice, batch));
    slices.forEach(this::append);
    // An event may have no row.
    onSettled.accept(batch);
    return true;
  }

  void countEvents(int change) {
    events += change;
    share.take(0, 0, change);
  }

  private void offer(List<Slice> slices) {
    List<Offer<Object>> offers = new ArrayList<>(slices.size());
    for (Slice slice : slices) {
      Offer<Object> offer = Offer.of(slice, group.frames().sizeOf(slice.messageBytes()));
      offers.add(slice.hasKey() ? offer.withKey(slice.key) : offer);
    }
    long id = broker.offerAll(topic, region, offers);
    for (Slice slice : slices) {
      slice.id = id++;
      slice.done = false;
    }
  }

  private void enter(Slice slice, Batch batch) {
    slice.batch = batch;
    batch.countUnsettled(slice, 1);
    count++;
    share.take(slice.bytes, 1, 0);
    if (!slice.sent) {
      countUnsent(slice, 1);
    }
  }

  private Line lineOf(Slice slice) {
    return lines.computeIfAbsent(slice.key, key -> new Line());
  }

  private void append(Slice slice) {
    lineOf(slice).slices.add(slice);
  }

  private void countUnsent(Slice slice, int change) {
    slice.batch.countUnsent(slice, change);
    lineOf(slice).unsentBytes += (long) change * slice.bytes;
    unsentBytes += (long) change * slice.bytes;
  }

  void sent(Slice slice) {
    if (!slice.sent) {
      slice.sent = true;
      countUnsent(slice, -1);
    }
  }

  private void leave(Slice slice) {
    sent(slice);
    slice.batch.countUnsettled(slice, -1);
    count--;
    share.take(-slice.bytes, -1, 0);
    slice.free();
  }

  /** Those slices were acked or discarded. */
  void done(Collection<Slice> slices) {
    slices.forEach(slice -> slice.done = true);
    Set<Batch> batches = new HashSet<>();
    for (Slice slice : slices) {
      if (!slice.gone) {
        Deque<Slice> line = lines.get(slice.key).slices;
        List<Slice> settled = slice.hasKey() ? takeSettled(line) : take(slice, line);
        settled.forEach(this::leave);
        settled.forEach(one -> batches.add(one.batch));
        if (line.isEmpty()) {
          lines.remove(slice.key);
        }
      }
    }
    batches.forEach(onSettled);
  }

  private static List<Slice> take(Slice slice, Deque<Slice> line) {
    line.remove(slice);
    return Collections.singletonList(slice);
  }

  /** Rule K4: an acked slice may come again while an earlier one of its key is unsettled. */
  private List<Slice> takeSettled(Deque<Slice> line) {
    List<Slice> settled = new ArrayList<>();
    if (line.getFirst().done) {
      long first = broker.firstUnsettled(topic, region, line.getFirst().key).orElse(Long.MAX_VALUE);
      while (!line.isEmpty() && line.getFirst().done && line.getFirst().id < first) {
        settled.add(line.remove());
      }
    }
    return settled;
  }

  /**
   * Offers a device's first slice again in smaller ones, and its later ones after those. Returns
   * false if it is not such a slice, or cannot be cut.
   */
  boolean narrow(Slice failed) throws IOException {
    if (failed.gone
        || failed.rows.count == 1
        || broker.firstUnsettled(topic, region, failed.key).orElse(0) != failed.id) {
      return false;
    }
    List<Slice> parts = cut(failed, Long.MAX_VALUE, (failed.rows.count - 1) / NARROWING + 1);
    offerAgain(
        broker.withdrawKey(topic, region, failed.key), Collections.singletonMap(failed, parts));
    return true;
  }

  /** Offers all again, with those that are larger cut to that size. What is out comes again. */
  void cutTo(long mostBytes) throws IOException {
    Map<Slice, List<Slice>> parts = new HashMap<>();
    try {
      for (Line line : lines.values()) {
        for (Slice slice : line.slices) {
          if (slice.messageBytes() > mostBytes && slice.rows.count > 1) {
            parts.put(slice, cut(slice, mostBytes, Integer.MAX_VALUE));
          }
        }
      }
    } catch (IOException e) {
      parts.values().forEach(unused -> unused.forEach(Slice::free));
      throw e;
    }
    if (!parts.isEmpty()) {
      offerAgain(broker.seek(topic, region), parts);
    }
  }

  private List<Slice> cut(Slice slice, long mostBytes, int mostRows) throws IOException {
    return Slice.store(codec.cutFurther(slice.read(), mostBytes, mostRows), room.store);
  }

  private void offerAgain(List<Object> withdrawn, Map<Slice, List<Slice>> replacements) {
    Map<Slice, List<Slice>> unused = new HashMap<>(replacements);
    Set<Object> out = new HashSet<>(withdrawn);
    Set<Line> touched = new HashSet<>();
    List<Slice> again = new ArrayList<>();
    for (Object one : withdrawn) {
      Slice slice = (Slice) one;
      if (slice.gone) {
        continue;
      }
      touched.add(lineOf(slice));
      List<Slice> parts = unused.remove(slice);
      if (parts == null) {
        again.add(slice);
        continue;
      }
      for (Slice part : parts) {
        part.sent = slice.sent;
        // It travels alone, but most parts are good, and must not look as if they failed often.
        part.failures = Math.min(1, slice.failures);
        enter(part, slice.batch);
      }
      again.addAll(parts);
      leave(slice);
    }
    unused.values().forEach(parts -> parts.forEach(Slice::free));
    touched.forEach(line -> line.slices.removeIf(out::contains));
    again.forEach(this::append);
    offer(again);
  }

  /** The first slices of devices, or any without one, that have failed. */
  List<Slice> failing() {
    List<Slice> failing = new ArrayList<>();
    for (Line line : lines.values()) {
      for (Slice slice : line.slices) {
        if (slice.failures > 0 && !slice.done) {
          failing.add(slice);
        }
        if (slice.hasKey()) {
          break;
        }
      }
    }
    return failing;
  }

  /** What waits behind a device's first slice that fails or is too large. */
  long stuckBytes() {
    long bytes = 0;
    for (Line line : lines.values()) {
      Slice first = line.slices.getFirst();
      bytes += first.hasKey() && (first.failures > 0 || first.blocked) ? line.unsentBytes : 0;
    }
    return bytes;
  }

  /** Frees all. The object is of no use afterwards. */
  void drop() {
    for (Line line : lines.values()) {
      for (Slice slice : line.slices) {
        share.take(-slice.bytes, -1, 0);
        slice.free();
      }
    }
    countEvents(-events);
  }
}
