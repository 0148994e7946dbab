package io.weir;

import static io.weir.Arguments.notNegative;

/**
 * What a {@link BacklogSource} fills in. Each part starts at 0, and each setter returns this
 * backlog. The lag is {@code ready + inFlight + buffered + lingering + max(pending, gap)}.
 */
public final class Backlog {
  /** No consumer has this id, so it stands for any holder but the one who polls. */
  private static final long SOMEBODY_ELSE = -1;

  final long[] words = new long[Native.REPORT_WORDS];
  private String holder;

  Backlog() {}

  /** Sets how many events are ready to be polled. */
  public Backlog ready(long events) {
    return set(Native.REPORT_READY, notNegative(events, "ready"));
  }

  /** Sets how many events consumers hold. */
  public Backlog inFlight(long events) {
    return set(Native.REPORT_IN_FLIGHT, notNegative(events, "inFlight"));
  }

  /** Sets how many entries are read and buffered. */
  public Backlog buffered(long entries) {
    return set(Native.REPORT_BUFFERED, notNegative(entries, "buffered"));
  }

  /** Sets how many entries are in a batch that is not yet sealed. */
  public Backlog lingering(long entries) {
    return set(Native.REPORT_LINGERING, notNegative(entries, "lingering"));
  }

  /** Sets how many entries wait in memory that are in the log too. */
  public Backlog pending(long entries) {
    return set(Native.REPORT_PENDING, notNegative(entries, "pending"));
  }

  /**
   * Sets the gap: the index of the log's newest entry, and that of the next entry to read. If the
   * latter is negative and the log has entries, the lag is unknown.
   */
  public Backlog wal(long currentIndex, long nextIndexToRead) {
    return set(Native.REPORT_WAL_INDEX, currentIndex)
        .set(Native.REPORT_NEXT_INDEX, nextIndexToRead);
  }

  /** Says that the host cannot know the lag yet. The events in flight are believed all the same. */
  public Backlog unknown() {
    return set(Native.REPORT_LAG_UNKNOWN, 1);
  }

  /**
   * Names who holds the events in flight. If this is not set, or null, it is taken to be the
   * consumer that Weir last admitted an event of this queue.
   */
  public Backlog holder(String consumer) {
    holder = consumer;
    return this;
  }

  /** Has the queue write its report. With no queue, or if it throws, the lag is unknown. */
  void fill(BacklogSource queue, String poller, long pollerId) {
    holder = null;
    for (int word = 0; word < Native.REPORT_WORDS; word++) {
      words[word] = 0;
    }
    boolean reported = false;
    try {
      if (queue != null) {
        queue.report(this);
        reported = true;
      }
    } finally {
      if (!reported) {
        unknown();
      }
    }
    if (holder != null) {
      set(Native.REPORT_HOLDER, holder.equals(poller) ? pollerId : SOMEBODY_ELSE);
    }
  }

  private Backlog set(int word, long value) {
    words[word] = value;
    return this;
  }
}
