package io.weir.iotdb.pipe;

import io.weir.iotdb.support.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps pages until their events are settled: on the heap up to a bound, and past it on disk. */
public final class PageStore {
  private final long memoryLimitBytes;
  private final Path spillDir;
  private final AtomicLong memoryBytes = new AtomicLong();
  private final SpillFault fault;
  private SpillFile spill;

  public PageStore(long memoryLimitBytes, Path spillDir, Clock clock) {
    this.memoryLimitBytes = memoryLimitBytes;
    this.spillDir = spillDir;
    this.fault = new SpillFault(clock);
  }

  /** Why pages cannot be written to disk at present. */
  public Optional<String> fault() {
    return fault.current();
  }

  /** A page in the store. Release it exactly once. */
  interface Kept {
    Page read() throws IOException;

    void release();
  }

  long memoryBytes() {
    return memoryBytes.get();
  }

  Kept keep(Page page) throws IOException {
    int size = page.bytes().length;
    if (memoryBytes.addAndGet(size) > memoryLimitBytes) {
      memoryBytes.addAndGet(-size);
      return spill(page);
    }
    return new Kept() {
      @Override
      public Page read() {
        return page;
      }

      @Override
      public void release() {
        memoryBytes.addAndGet(-size);
      }
    };
  }

  private synchronized Kept spill(Page page) throws IOException {
    try {
      Kept kept = spill == null ? null : spill.append(page);
      if (kept == null) {
        spill = new SpillFile(spillDir);
        kept = spill.append(page);
      }
      fault.clear();
      return kept;
    } catch (IOException e) {
      throw fault.raise(spillDir, e);
    }
  }
}
