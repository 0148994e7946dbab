package io.weir.iotdb.consensus;

import io.weir.Broker;
import io.weir.Response;
import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.store.SpillFault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * What one Region has taken from the host and not yet committed there: it goes out in messages, and
 * their answers come back here.
 *
 * <p>The host calls in under its own locks, so nothing under this monitor takes one of those.
 */
final class Outbox {
  /** The host's events of which all rows are settled. */
  final Queue<Object> settled = new ConcurrentLinkedQueue<>();

  private final Place place;
  private final Broker<Object> broker;
  private final Codec codec;
  private final Room.Share share;
  private final LongSupplier messageIds;
  private final Map<Long, Message> unanswered = new HashMap<>();
  private Slices slices;
  private long generation;
  private boolean active;
  private boolean closed;
  private boolean uncut;
  private volatile RuntimeException unreadable;

  Outbox(Place place, Room.Share share, LongSupplier messageIds) {
    this.place = place;
    this.broker = place.group.broker();
    this.codec = place.queue.codec();
    this.share = share;
    this.messageIds = messageIds;
    this.slices = new Slices(place, share, this::passOnSettled);
    this.generation = place.queue.generation();
  }

  private void passOnSettled(Batch batch) {
    List<Object> events = batch.takeSettled();
    settled.addAll(events);
    slices.countEvents(-events.size());
    if (batch.isSettled()) {
      batch.messages.forEach(unanswered::remove);
      slices.landmarks.settled(batch);
    }
  }

  /** Takes up a seek or a change of leader, at which the host drops its events. */
  synchronized void followHost() {
    if (closed) {
      return;
    }
    boolean leads = place.queue.isLeader();
    long current = place.queue.generation();
    if (current != generation || (active && !leads)) {
      generation = current;
      drop();
      broker.seek(place.topic, place.region);
    }
    active = leads;
    broker.setActive(place.topic, place.region, leads);
  }

  private void drop() {
    slices.drop();
    slices = new Slices(place, share, this::passOnSettled);
    unanswered.clear();
    unreadable = null;
  }

  /** Call it before Weir loses the queue. */
  synchronized void close() {
    closed = true;
    drop();
  }

  /** Returns whether it took them. If not, the events are still the caller's. */
  synchronized boolean add(List<Object> events, List<Slice> cut) {
    return admits(events.get(0)) && slices.add(events, cut);
  }

  synchronized void addWatermark(Object watermark, long eventsAhead) {
    if (admits(watermark)) {
      slices.landmarks.addWatermark(watermark, eventsAhead);
    }
  }

  private boolean admits(Object event) {
    if (!active || place.queue.generation() != generation) {
      place.group.run(this::followHost);
    }
    return active && !closed && place.queue.generationOf(event) == generation;
  }

  synchronized int count() {
    return slices.count();
  }

  synchronized long unsentBytes() {
    return slices.unsentBytes();
  }

  synchronized long stuckBytes() {
    return slices.stuckBytes();
  }

  /** The host's messages for those events of a response. */
  synchronized List<Object> deliver(
      String consumer, Response<Object> response, List<Integer> indexes) {
    List<Integer> current = new ArrayList<>();
    for (int index : indexes) {
      Slice slice = (Slice) response.event(index);
      if (slice.gone) {
        broker.ack(response.token(index));
      } else if (slice.id == response.eventId(index)) {
        // Leases that ended count too.
        slice.failures = Math.max(slice.failures, response.attempt(index) - 1);
        slice.blocked = false;
        slice.done = false;
        current.add(index);
      }
    }
    // A response goes device by device. This is nearer to the order of the writes.
    current.sort(Comparator.comparingLong(response::eventId));
    List<Message> messages = Message.pack(consumer, response, current);
    List<List<Rows>> contents = new ArrayList<>();
    try {
      for (Message message : messages) {
        contents.add(read(message));
      }
    } catch (IOException e) {
      noteUnreadable(e);
      current.forEach(index -> broker.handBack(response.token(index)));
      return new ArrayList<>();
    }
    unreadable = null;
    messages.forEach(message -> message.slices.forEach(slices::sent));
    slices.landmarks.advance();
    List<Object> made = new ArrayList<>();
    for (int at = 0; at < messages.size(); at++) {
      made.add(send(messages.get(at), contents.get(at)));
    }
    return made;
  }

  private static List<Rows> read(Message message) throws IOException {
    List<Rows> parts = new ArrayList<>(message.slices.size());
    for (Slice slice : message.slices) {
      parts.add(slice.read());
    }
    return parts;
  }

  private Object send(Message message, List<Rows> parts) {
    long id = messageIds.getAsLong();
    unanswered.put(id, message);
    message.batch().messages.add(id);
    return codec.message(id, parts, slices.landmarks.lastSent(message.batch().writer));
  }

  /** Adds one that the consumer has not had, if it fits. Returns the bytes that it takes. */
  synchronized long addWatermarkTo(List<Object> messages, String consumer, long mostBytes) {
    Object watermark = slices.landmarks.watermarkFor(consumer);
    long bytes = watermark == null ? 0 : place.group.frames().sizeOf(codec.bytesOf(watermark));
    if (watermark == null || bytes > mostBytes) {
      return 0;
    }
    slices.landmarks.toldWatermark(consumer);
    messages.add(codec.copyOf(watermark));
    return bytes;
  }

  /** An answer to a message that is not this consumer's, or no longer known, changes nothing. */
  synchronized void answer(String consumer, long id, Answer answer) {
    Message message = unanswered.get(id);
    if (message == null || !message.consumer.equals(consumer)) {
      return;
    }
    if (answer == Answer.RENEW) {
      message.tokens.forEach(broker::renew);
      return;
    }
    unanswered.remove(id);
    message.batch().messages.remove(id);
    if (answer == Answer.COMMIT) {
      List<Slice> acked = new ArrayList<>();
      message.tokens.forEach(token -> broker.ack(token).ifPresent(one -> acked.add((Slice) one)));
      slices.done(acked);
    } else {
      fail(message);
    }
  }

  /** Only a failure that is known to be one row's uses an attempt, so no other row pays for it. */
  private void fail(Message message) {
    Slice first = message.slices.get(0);
    long token = message.tokens.get(0);
    if (!broker.renew(token) && message.slices.size() == 1) {
      return;
    }
    message.slices.forEach(slice -> slice.failures++);
    if (first.hasKey() && message.slices.size() > 1) {
      message.tokens.forEach(broker::handBack);
      place.group.hostCounts().countFailure();
    } else if (first.hasKey() && narrow(first)) {
      place.group.hostCounts().countFailure();
    } else {
      message.tokens.forEach(broker::nack);
    }
  }

  private boolean narrow(Slice failed) {
    try {
      return slices.narrow(failed);
    } catch (IOException e) {
      noteUnreadable(e);
      return false;
    }
  }

  /** No consumer can receive that slice. */
  synchronized void blocked(Slice slice) {
    slice.blocked = true;
    uncut = true;
  }

  /** The core tells of a block only once, so call this again from time to time. */
  synchronized void cutIfBlocked(long mostBytes) {
    try {
      if (uncut) {
        slices.cutTo(mostBytes);
        uncut = false;
      }
    } catch (IOException e) {
      noteUnreadable(e);
    }
  }

  synchronized void discarded(Slice slice) {
    slices.done(Collections.singleton(slice));
  }

  synchronized EventRows describe(Slice slice) {
    return slice.describe();
  }

  synchronized List<Long> failingIds() {
    return slices.failing().stream().map(slice -> slice.id).sorted().collect(Collectors.toList());
  }

  /** The store shows by itself that it cannot write. */
  private void noteUnreadable(IOException cause) {
    if (!(cause instanceof SpillFault.NotKept)) {
      unreadable = new UncheckedIOException("rows in spill-dir cannot be read", cause);
    }
  }

  /** Throws if rows could not be read, and none have been since. */
  void checkStore() {
    RuntimeException last = unreadable;
    if (last != null) {
      throw last;
    }
  }
}
