package io.weir.iotdb.pipe;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/** An event that, like the host's, can be read only once. A page holds its index in each byte. */
final class FakeEvent implements SourceEvent {
  private final int region;
  private final int[] pageSizes;
  private int cursor;

  /** The next event of the batch, brought forth by the commit. */
  FakeEvent next;

  /** Whether reading the last page brings {@link #next} forth instead. */
  boolean chained;

  boolean opensWithoutRows;
  volatile boolean unreadable;
  boolean uncountable;
  int failingReads;
  int failingCommits;
  int restarts;
  int commits;
  boolean abandoned;
  boolean released;
  private FakeEvent successor;

  FakeEvent(int region, int... pageSizes) {
    this.region = region;
    this.pageSizes = pageSizes;
  }

  /** What a consumer receives. */
  static final class Received {
    final FakeEvent event;
    final Page page;

    Received(FakeEvent event, Page page) {
      this.event = event;
      this.page = page;
    }
  }

  @Override
  public Object id() {
    return this;
  }

  @Override
  public int region() {
    return region;
  }

  @Override
  public int entries() {
    if (uncountable) {
      throw new IllegalStateException("the host has failed");
    }
    return 1;
  }

  @Override
  public boolean isFile() {
    return false;
  }

  @Override
  public boolean isEmpty() {
    return !unreadable && pageSizes.length == 1;
  }

  @Override
  public boolean opensWithoutRows() {
    return opensWithoutRows;
  }

  @Override
  public boolean mayContinue() {
    return chained && next != null;
  }

  @Override
  public Page page() throws IOException {
    if (unreadable) {
      throw new IOException("no memory to parse the file");
    }
    byte[] bytes = new byte[pageSizes[cursor]];
    Arrays.fill(bytes, (byte) cursor);
    return new Page((short) 0, bytes, cursor == pageSizes.length - 1);
  }

  @Override
  public void advance(long offset) throws IOException {
    cursor++;
    if (failingReads > 0) {
      failingReads--;
      throw new IOException("the rows of page " + cursor + " were passed over");
    }
    if (chained && cursor == pageSizes.length - 1) {
      successor = next;
      next = null;
    }
  }

  @Override
  public void restart() {
    restarts++;
    cursor = 0;
  }

  @Override
  public void commit() {
    if (failingCommits > 0) {
      failingCommits--;
      throw new IllegalStateException("the rest of the batch cannot be read");
    }
    if (cursor != pageSizes.length - 1) {
      throw new AssertionError("committed before its last page");
    }
    successor = next;
    commits++;
  }

  @Override
  public void abandon() {
    abandoned = true;
  }

  @Override
  public void release() {
    released = true;
  }

  @Override
  public Optional<SourceEvent> takeSuccessor() {
    Optional<SourceEvent> taken = Optional.ofNullable(successor);
    successor = null;
    return taken;
  }

  @Override
  public Object toHostEvent(Page page) {
    return new Received(this, page);
  }
}
