package io.weir.iotdb.consensus;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/**
 * The host's queue of one Region of one topic. Events are the host's own objects. Two instances are
 * equal when they stand for the same queue of the host.
 */
public interface RegionQueue {
  String region();

  /** Whether this node leads the Region. A follower's queue hands out nothing. */
  boolean isLeader();

  /** After a start, it takes some seconds until a node is told who leads. */
  boolean knowsLeader();

  /** Whether the queue has yet to find its place in the WAL, which it does at its first poll. */
  boolean isDormant();

  /**
   * Has a dormant queue find its place, if the host is ready for that.
   *
   * @throws IllegalStateException if it cannot read its WAL
   */
  void resume();

  /** Does the host's upkeep that may be slow, such as taking up a leadership that had to wait. */
  void tend();

  default Filling filling() {
    return Filling.OFF;
  }

  /** The search index of the WAL's last entry. */
  long walIndex();

  /** The search index of the next entry to read. */
  long nextIndex();

  /** Entries that the write path has handed over and the queue has not read. */
  long pending();

  /** Entries that are read and wait for their turn among the writers. */
  long buffered();

  /** Entries in the batch that is being filled. */
  long lingering();

  /** Entries in the events that wait for a poll. */
  long ready();

  /** Entries in the events that a consumer holds. */
  long inFlight();

  /** The number of those events. */
  long inFlightEvents();

  /** Whether any event is yet to be committed, wherever it is. */
  boolean hasUncommittedEvents();

  /** How long the host lets a consumer hold an event; at 0 or less, for ever. */
  long leaseMs();

  /** One of the consumers that hold events, or null. */
  String holder();

  /** When the oldest uncommitted event's last entry was written, by the wall clock. */
  OptionalLong oldestEventMs();

  /** The entries in the uncommitted event with that id; empty if there is none. */
  OptionalLong entriesIn(long eventId);

  /** In the order of their events. */
  List<Lease> leases();

  /**
   * Leases the next event to the consumer; null if there is none.
   *
   * @throws IllegalStateException if a dormant queue cannot read its WAL to find its place
   */
  Object poll(String consumer);

  /** Whether what {@link #poll} returned is no event, but an error for the consumer. */
  boolean isError(Object event);

  /** Makes a leased event ready again, in its old place, and counts no attempt. */
  void putBack(String consumer, Object event);

  void nack(String consumer, Object event);

  /** The host may refuse, and the event then stays in flight. */
  void commit(String consumer, Object event);

  long eventId(Object event);

  long payloadBytes(Object event) throws IOException;

  /** The nacks and the ended leases of that event. */
  long failedAttempts(Object event);

  /** An event in a consumer's hands. */
  final class Lease {
    final String consumer;
    public final Object event;
    final boolean ended;

    public Lease(String consumer, Object event, boolean ended) {
      this.consumer = consumer;
      this.event = event;
      this.ended = ended;
    }
  }
}
