package io.weir;

import static io.weir.Arguments.notNegative;

import java.util.Arrays;

/** Descriptors of events, to be offered in one call. Reusable; not thread-safe. */
public final class EventBatch {
  long[] words;
  private int size;

  /** Makes an empty batch. */
  public EventBatch() {
    this(1);
  }

  EventBatch(int capacity) {
    words = new long[Math.max(1, capacity) * Native.EVENT_WORDS];
  }

  /** Adds an event of one entry that comes about when it is offered, and returns this batch. */
  public EventBatch add(long id, long sizeBytes) {
    return add(id, sizeBytes, 1, 0);
  }

  /**
   * Adds an event.
   *
   * @param id the host's id for it, which Weir only repeats
   * @param sizeBytes its size in a response
   * @param entries how many of the host's entries it stands for; lag counts these
   * @param timestampMillis when it came about, on the group's clock; 0 means when it is offered
   * @return this batch
   */
  public EventBatch add(long id, long sizeBytes, long entries, long timestampMillis) {
    check(sizeBytes, entries, timestampMillis);
    return addChecked(id, sizeBytes, entries, timestampMillis);
  }

  EventBatch addChecked(long id, long sizeBytes, long entries, long timestampMillis) {
    int at = size * Native.EVENT_WORDS;
    if (at == words.length) {
      words = Arrays.copyOf(words, at * 2);
    }
    words[at + Native.EVENT_ID] = id;
    words[at + Native.EVENT_SIZE_BYTES] = sizeBytes;
    words[at + Native.EVENT_ENTRIES] = entries;
    words[at + Native.EVENT_TIMESTAMP_MS] = timestampMillis;
    size++;
    return this;
  }

  /** Empties the batch, and returns it. */
  public EventBatch clear() {
    size = 0;
    return this;
  }

  /** Returns the number of events. */
  public int size() {
    return size;
  }

  long id(int index) {
    return words[index * Native.EVENT_WORDS + Native.EVENT_ID];
  }

  static void check(long sizeBytes, long entries, long timestampMillis) {
    notNegative(sizeBytes, "an event's size");
    notNegative(entries, "an event's number of entries");
    notNegative(timestampMillis, "an event's timestamp");
  }
}
