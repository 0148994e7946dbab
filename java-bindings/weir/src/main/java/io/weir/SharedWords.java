package io.weir;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/** Words outside the heap, which the native library reads and writes by address. */
final class SharedWords {
  private static final int FIRST_WORDS = 128;
  private static final ThreadLocal<SharedWords> OF_THREAD =
      ThreadLocal.withInitial(SharedWords::new);

  /** The number of words, and then the words. */
  private LongBuffer buffer;

  private int capacity;
  private long address;
  private boolean inUse;

  /** For a poll that host code makes in the middle of another. */
  private SharedWords next;

  private SharedWords() {
    makeRoom(FIRST_WORDS);
  }

  /** Returns one of this thread's, which nobody else gets until it is released. */
  static SharedWords acquire() {
    SharedWords shared = OF_THREAD.get();
    while (shared.inUse) {
      if (shared.next == null) {
        shared.next = new SharedWords();
      }
      shared = shared.next;
    }
    shared.inUse = true;
    return shared;
  }

  /** For a call that takes an address, and says whether it has written its answer there. */
  static OptionalLong ask(LongPredicate call) {
    SharedWords shared = acquire();
    try {
      return call.test(shared.address) ? OptionalLong.of(shared.get(0)) : OptionalLong.empty();
    } finally {
      shared.release();
    }
  }

  void release() {
    inUse = false;
  }

  long address() {
    return address;
  }

  /** Returns whether it had to grow, which empties it and changes its address. */
  boolean makeRoom(int words) {
    if (words <= capacity) {
      return false;
    }
    int room = Math.max(words, capacity * 2);
    ByteBuffer larger =
        ByteBuffer.allocateDirect((1 + room) * Long.BYTES).order(ByteOrder.nativeOrder());
    address = Native.address(larger.putLong(0, room));
    buffer = larger.asLongBuffer();
    capacity = room;
    return true;
  }

  /** Returns the first word, which is always a count. */
  int count() {
    return (int) get(0);
  }

  long get(int word) {
    return buffer.get(1 + word);
  }

  void put(int word, long value) {
    buffer.put(1 + word, value);
  }

  void copy(int first, long[] into, int start, int words) {
    buffer.position(1 + first);
    buffer.get(into, start, words);
  }
}
