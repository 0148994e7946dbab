package io.weir.iotdb.store;

import io.weir.iotdb.support.Log;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/**
 * Pages on disk. The file has no name, so it goes when its last page is released or the process
 * ends, however that happens. Windows deletes no file that is open, so there it keeps its name
 * until then, and each new file removes those that killed processes have left.
 */
final class SpillFile {
  /** Space comes back only by whole files, so each stays small. */
  private static final long FULL_BYTES = 32L << 20;

  private static final String PREFIX = "weir-pages";

  private final File name;
  // Not a FileChannel: one interrupted reader would close that for all.
  private final RandomAccessFile file;
  private final LongConsumer onGrowth;
  private long length;
  private int pages;
  private boolean closed;

  SpillFile(Path folder, LongConsumer onGrowth) throws IOException {
    this.onGrowth = onGrowth;
    name = Files.createTempFile(folder, PREFIX, null).toFile();
    try {
      file = new RandomAccessFile(name, "rw");
    } finally {
      if (!name.delete()) {
        removeAbandoned(folder);
      }
    }
  }

  /** Those in use refuse. An empty one may be about to be opened. */
  private static void removeAbandoned(Path folder) {
    File[] files = folder.toFile().listFiles((in, other) -> other.startsWith(PREFIX));
    for (File other : files == null ? new File[0] : files) {
      if (other.length() > 0) {
        other.delete();
      }
    }
  }

  /** Returns null if the file takes no more pages. */
  synchronized PageStore.Kept append(byte[] page) throws IOException {
    if (closed || length >= FULL_BYTES) {
      return null;
    }
    pages++;
    try {
      file.seek(length);
      file.write(page);
    } catch (IOException e) {
      releaseOne();
      throw e;
    }
    Extent extent = new Extent(length, page.length);
    length += page.length;
    onGrowth.accept(page.length);
    return extent;
  }

  private synchronized byte[] read(long position, int size) throws IOException {
    byte[] bytes = new byte[size];
    file.seek(position);
    file.readFully(bytes);
    return bytes;
  }

  private synchronized void releaseOne() {
    if (--pages == 0) {
      closed = true;
      onGrowth.accept(-length);
      try {
        file.close();
        name.delete();
      } catch (IOException e) {
        Log.warn("could not close a file of spilled pages", e);
      }
    }
  }

  private final class Extent implements PageStore.Kept {
    private final long position;
    private final int size;

    Extent(long position, int size) {
      this.position = position;
      this.size = size;
    }

    @Override
    public byte[] read() throws IOException {
      return SpillFile.this.read(position, size);
    }

    @Override
    public void release() {
      releaseOne();
    }
  }
}
