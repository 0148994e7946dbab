package io.weir.iotdb.broker;

import java.util.concurrent.atomic.AtomicLong;

/** A group's counts of what happens in the host's own queues, which the core does not see. */
public final class HostCounts {
  private final AtomicLong failures = new AtomicLong();
  private final AtomicLong discardedRows = new AtomicLong();

  HostCounts() {}

  public void countFailure() {
    failures.incrementAndGet();
  }

  public void countDiscarded(long rows) {
    discardedRows.addAndGet(rows);
  }

  public long failures() {
    return failures.get();
  }

  public long discardedRows() {
    return discardedRows.get();
  }
}
