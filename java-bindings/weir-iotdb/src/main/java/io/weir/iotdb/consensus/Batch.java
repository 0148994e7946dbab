package io.weir.iotdb.consensus;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Events of one writer that were cut together. Each slice counts against the first event that it
 * has rows of, so an event is through when no slice is left of it and those before it.
 */
final class Batch {
  final List<Object> events;
  final int writer;

  /** How many events the Region had given before these. */
  final long firstNumber;

  /** The ids of its messages that are not answered. */
  final Set<Long> messages = new HashSet<>();

  private final int[] unsent;
  private final int[] unsettled;
  private int sent;
  private int settled;

  Batch(List<Object> events, int writer, long firstNumber) {
    this.events = events;
    this.writer = writer;
    this.firstNumber = firstNumber;
    this.unsent = new int[events.size()];
    this.unsettled = new int[events.size()];
  }

  void countUnsent(Slice slice, int change) {
    unsent[slice.rows.firstEvent] += change;
  }

  void countUnsettled(Slice slice, int change) {
    unsettled[slice.rows.firstEvent] += change;
  }

  /** How many of the first events have had all their rows sent. */
  int sentEvents() {
    while (sent < unsent.length && unsent[sent] == 0) {
      sent++;
    }
    return sent;
  }

  /** The events that have become settled since the last call. */
  List<Object> takeSettled() {
    int before = settled;
    while (settled < unsettled.length && unsettled[settled] == 0) {
      settled++;
    }
    return events.subList(before, settled);
  }

  boolean isSettled() {
    return settled == unsettled.length;
  }
}
