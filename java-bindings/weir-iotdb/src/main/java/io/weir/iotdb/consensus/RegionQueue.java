package io.weir.iotdb.consensus;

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

  /** The events that wait to be taken. */
  int readyEvents();

  /** Entries in the events that are not committed, taken or not. */
  long uncommitted();

  /** How long the host lets a consumer hold an event; at 0 or less, for ever. */
  long leaseMs();

  /** When the oldest uncommitted event's last entry was written, by the wall clock. */
  OptionalLong oldestEventMs();

  /** Rises whenever the queue drops its events: at a seek, and when its node stops leading. */
  long generation();

  long generationOf(Object event);

  Codec codec();

  /**
   * The next event, which is Weir's until it is committed or dropped; null if there is none.
   *
   * @throws IllegalStateException if a dormant queue cannot read its WAL to find its place
   */
  Object take();

  /** Makes a taken event ready again, in its old place. It must still have its rows. */
  void putBack(Object event);

  /** Weir has copied the rows of these taken events, so the host can use their memory. */
  void freeRows(List<Object> events);

  /** Returns false if the host refuses. */
  boolean commit(Object event);
}
