package io.weir.iotdb.store;

import io.weir.iotdb.support.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps pages of rows until they are settled: on the heap up to a bound, and past it on disk. */
public final class PageStore {
  private final long memoryLimitBytes;
  private final Path spillDir;
  private final AtomicLong memoryBytes = new AtomicLong();
  private final AtomicLong diskBytes = new AtomicLong();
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
  public interface Kept {
    byte[] read() throws IOException;

    void release();
  }

  public long memoryLimitBytes() {
    return memoryLimitBytes;
  }

  /** The space that is free for pages on disk. */
  public long freeDisk() {
    return spillDir.toFile().getUsableSpace();
  }

  public long memoryBytes() {
    return memoryBytes.get();
  }

  /** What the open files take. A file stays whole until its last page is released. */
  public long diskBytes() {
    return diskBytes.get();
  }

  public Kept keep(byte[] page) throws IOException {
    int size = page.length;
    if (memoryBytes.addAndGet(size) > memoryLimitBytes) {
      memoryBytes.addAndGet(-size);
      return spill(page);
    }
    return new Kept() {
      @Override
      public byte[] read() {
        return page;
      }

      @Override
      public void release() {
        memoryBytes.addAndGet(-size);
      }
    };
  }

  private synchronized Kept spill(byte[] page) throws IOException {
    try {
      Kept kept = spill == null ? null : spill.append(page);
      if (kept == null) {
        spill = new SpillFile(spillDir, diskBytes::addAndGet);
        kept = spill.append(page);
      }
      fault.clear();
      return kept;
    } catch (IOException e) {
      throw fault.raise(spillDir, e);
    }
  }
}
