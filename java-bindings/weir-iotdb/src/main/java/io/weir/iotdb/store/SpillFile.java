package io.weir.iotdb.store;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Pages on disk. The file has no name, so it goes when its last page is released or the process
 * ends, however that happens.
 */
final class SpillFile {
  /** Space comes back only by whole files, so each stays small. */
  private static final long FULL_BYTES = 32L << 20;

  // Not a FileChannel: one interrupted reader would close that for all.
  private final RandomAccessFile file;
  private long length;
  private int pages;
  private boolean closed;

  SpillFile(Path folder) throws IOException {
    Path path = Files.createTempFile(folder, "weir-pages", null);
    try {
      file = new RandomAccessFile(path.toFile(), "rw");
    } finally {
      Files.delete(path);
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
      try {
        file.close();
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
