package io.weir.iotdb.pipe;

import io.weir.Broker;
import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.broker.Frames;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.store.SpillFault;
import io.weir.iotdb.support.Log;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One event from its offer until it is settled. It knows which consumer has it and how far that one
 * has read; whether a delivery still counts is for Weir to say.
 */
final class PipeEvent {
  final SourceEvent source;
  private final Pages pages;
  private final Broker<Object> broker;
  private final Frames frames;
  private final Prefetch prefetch;
  private final int region;
  private volatile int entries;

  // For status, which must not wait while a page is read.
  private volatile long eventId;
  private final AtomicInteger failures = new AtomicInteger();

  /** The size that Weir has for the event. */
  private long sizeBytes;

  private boolean prefetched;
  private boolean gone;
  private boolean unreadable;
  private String holder;
  private long token;
  private boolean readToEnd;
  private long readToOffset;

  PipeEvent(SourceEvent source, PageStore store, Group group, Prefetch prefetch) {
    this.source = source;
    this.pages = source.isFile() ? new FilePages(source) : new TabletPages(source, store);
    this.broker = group.broker();
    this.frames = group.frames();
    this.prefetch = prefetch;
    this.region = source.region();
  }

  int region() {
    return region;
  }

  int entries() {
    return entries;
  }

  /** Weir's id for it, once it has been delivered. */
  long eventId() {
    return eventId;
  }

  void noteAttempt(long id, int attempt) {
    eventId = id;
    failures.set(attempt - 1);
  }

  EventRows summary() {
    return new EventRows(Optional.empty(), OptionalLong.empty(), entries, failures.get());
  }

  /** Reads the first page, and returns the size to offer the event with. */
  synchronized long prepare() {
    holder = null;
    failures.set(0);
    sizeBytes = frames.sizeOf(firstPage().map(page -> page.bytes().length).orElse(0));
    entries = Math.max(1, source.entries());
    prefetched = true;
    prefetch.add(sizeBytes);
    return sizeBytes;
  }

  private Optional<Page> firstPage() {
    try {
      return Optional.of(pages.first());
    } catch (Exception e) {
      logUnreadable(e);
      return Optional.empty();
    }
  }

  /** Starts a delivery. Returns the host's event, or null if it went back to its queue. */
  synchronized Object deliver(String consumer, long newToken, long frameBytes) {
    // While the poll read earlier events, this one may have gone to another consumer.
    if (gone || !broker.renew(newToken)) {
      return null;
    }
    leavePrefetch();
    readToEnd &= consumer.equals(holder);
    readToOffset = 0;
    holder = consumer;
    token = newToken;
    Optional<Page> first = firstPage();
    if (!first.isPresent()) {
      handBack(sizeBytes);
      return null;
    }
    // Only a page that was read anew can be larger than Weir reckoned.
    long needed = frames.sizeOf(first.get().bytes().length);
    if (needed > sizeBytes) {
      handBack(needed);
      return null;
    }
    if (source.opensWithoutRows() && !hasReadableRows(frameBytes)) {
      return null;
    }
    readToEnd |= first.get().isLast();
    return source.toHostEvent(first.get());
  }

  /** Looks ahead, so that a consumer is not told of an event whose rows it could not receive. */
  private boolean hasReadableRows(long frameBytes) {
    try {
      read(1, frameBytes);
      return true;
    } catch (PageRefusedException e) {
      return false;
    }
  }

  /** Whether that delivery has begun, and no successor can come of it. */
  synchronized boolean isOutWhole(long delivery) {
    return holder != null && token == delivery && !source.mayContinue();
  }

  /**
   * Takes an event that has reached nobody yet out of its queue, to be offered again. One that was
   * handed back would stay ahead of the successors of earlier events.
   */
  synchronized boolean withdraw(long delivery) {
    if (!prefetched) {
      broker.handBack(delivery);
      return false;
    }
    if (!broker.ack(delivery).isPresent()) {
      return false;
    }
    leavePrefetch();
    return true;
  }

  /** Returns a later page, as the host's event. */
  synchronized Object page(String consumer, long offset, long frameBytes)
      throws PageRefusedException {
    if (!isHeldBy(consumer)) {
      throw new PageRefusedException("the event is no longer this consumer's");
    }
    broker.renew(token);
    Page page = read(offset, frameBytes);
    readToOffset = Math.max(offset, readToOffset);
    readToEnd |= page.isLast();
    return source.toHostEvent(page);
  }

  /** A page that the host cannot read, or that is over the frame, ends the delivery. */
  private Page read(long offset, long frameBytes) throws PageRefusedException {
    Page page = read(offset);
    long needed = frames.sizeOf(page.bytes().length);
    if (needed > frameBytes) {
      handBack(Math.max(needed, sizeBytes));
      throw new PageRefusedException(
          "a page needs a frame of " + needed + " bytes, and this consumer's has " + frameBytes);
    }
    return page;
  }

  private Page read(long offset) throws PageRefusedException {
    try {
      return pages.at(offset);
    } catch (PageRefusedException e) {
      throw e;
    } catch (Exception e) {
      logUnreadable(e);
      handBack(sizeBytes);
      throw new PageRefusedException("the DataNode cannot give the event now", e);
    }
  }

  /** Ends the delivery, so that the nack with which the client follows up counts for nothing. */
  private void handBack(long newSizeBytes) {
    if (broker.handBack(token, newSizeBytes)) {
      sizeBytes = newSizeBytes;
    }
    holder = null;
  }

  private boolean isHeldBy(String consumer) {
    return !gone && consumer.equals(holder);
  }

  synchronized boolean renew(String consumer) {
    return isHeldBy(consumer) && broker.renew(token);
  }

  /** Whether Weir took the ack. The event is then still to be committed in the host. */
  synchronized boolean ack(String consumer) {
    if (!isHeldBy(consumer) || !readToEnd || !broker.ack(token).isPresent()) {
      return false;
    }
    holder = null;
    return true;
  }

  /** An event that was unreadable when it was offered may turn out to have no row. */
  synchronized boolean ackIfEmpty(String consumer) {
    return unreadable && source.isEmpty() && ack(consumer);
  }

  synchronized boolean nack(String consumer) {
    if (!isHeldBy(consumer)) {
      return false;
    }
    holder = null;
    // A healthy client nacks an event whose pages it cannot read within its timeout.
    if (!readToEnd) {
      return broker.nackPartlyRead(token, readToOffset);
    }
    boolean failed = broker.nack(token);
    failures.addAndGet(failed ? 1 : 0);
    return failed;
  }

  /** Returns false if the event now stands for the rest of its batch, which could not be read. */
  synchronized boolean commit() {
    if (gone) {
      return true;
    }
    leavePrefetch();
    pages.reset();
    try {
      source.commit();
    } catch (RuntimeException e) {
      logUnreadable(e);
      return false;
    }
    gone = true;
    return true;
  }

  /** As {@link #commit}, for an event that nobody has read to its end. */
  synchronized boolean discard() throws Exception {
    holder = null;
    if (gone) {
      return true;
    }
    try {
      pages.skipToEnd();
    } catch (Exception e) {
      Log.warn("discarding " + describe() + " with the unreadable rest of its batch", e);
      source.abandon();
      forget();
      return true;
    }
    return commit();
  }

  synchronized Optional<SourceEvent> takeSuccessor() {
    return source.takeSuccessor();
  }

  /** Frees the event without committing it. */
  synchronized void release() {
    if (!gone) {
      forget();
      source.release();
    }
  }

  private void forget() {
    gone = true;
    leavePrefetch();
    pages.reset();
  }

  private void leavePrefetch() {
    if (prefetched) {
      prefetched = false;
      prefetch.remove(sizeBytes);
    }
  }

  private void logUnreadable(Exception cause) {
    if (!unreadable && !(cause instanceof SpillFault.NotKept)) {
      unreadable = true;
      Log.warn("could not read " + describe() + "; it is kept, and tried at each poll", cause);
    }
  }

  private String describe() {
    return Log.quote(source.id().toString());
  }
}
