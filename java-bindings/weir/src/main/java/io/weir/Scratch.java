package io.weir;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One thread's words outside the heap, which the native library reads and writes by address. Host
 * code may poll in its turn, so nothing is left here across a call to it.
 */
final class Scratch {
  private static final int FIRST_WORDS = 128;
  private static final ThreadLocal<Scratch> OF_THREAD = ThreadLocal.withInitial(Scratch::new);

  /** The number of words, and then the words. */
  private ByteBuffer buffer;

  private int capacity;
  private long address;

  private Scratch() {
    makeRoom(FIRST_WORDS);
  }

  static Scratch ofThisThread() {
    return OF_THREAD.get();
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
    ByteBuffer larger = ByteBuffer.allocateDirect(offset(room)).order(ByteOrder.nativeOrder());
    address = Native.address(larger.putLong(0, room));
    buffer = larger;
    capacity = room;
    return true;
  }

  /** Returns the first word, which is always a count. */
  int count() {
    return (int) buffer.getLong(offset(0));
  }

  void write(long[] words, int length) {
    makeRoom(length);
    for (int index = 0; index < length; index++) {
      buffer.putLong(offset(index), words[index]);
    }
  }

  /** Returns the first words, in {@code into} if they fit it and else in a new array. */
  long[] read(long[] into, int length) {
    long[] words = length <= into.length ? into : new long[length];
    for (int index = 0; index < length; index++) {
      words[index] = buffer.getLong(offset(index));
    }
    return words;
  }

  private static int offset(int word) {
    return (word + 1) * Long.BYTES;
  }
}
