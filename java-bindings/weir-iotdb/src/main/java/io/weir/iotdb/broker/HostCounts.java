package io.weir.iotdb.broker;

import java.util.concurrent.atomic.AtomicLong;

/** A group's counts of what the core does not see. */
public final class HostCounts {
  private final AtomicLong failures = new AtomicLong();
  private final AtomicLong discardedRows = new AtomicLong();
  private final AtomicLong backfilledRows = new AtomicLong();

  HostCounts() {}

  public void countFailure() {
    failures.incrementAndGet();
  }

  public void countDiscarded(long rows) {
    discardedRows.addAndGet(rows);
  }

  /** Rows sent from the database's files. Only these can be repeats of committed rows. */
  public void countBackfilled(long rows) {
    backfilledRows.addAndGet(rows);
  }

  public long backfilledRows() {
    return backfilledRows.get();
  }

  public long failures() {
    return failures.get();
  }

  public long discardedRows() {
    return discardedRows.get();
  }
}
