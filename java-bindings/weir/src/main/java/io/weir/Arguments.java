package io.weir;

import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;

/** Refuses what Java can say and the native library cannot: nulls, negatives, broken text. */
final class Arguments {
  private Arguments() {}

  static <T> T present(T value, String what) {
    if (value == null) {
      throw new InvalidArgumentException(what + " is null");
    }
    return value;
  }

  static long notNegative(long value, String what) {
    if (value < 0) {
      throw new InvalidArgumentException(what + " is negative: " + value);
    }
    return value;
  }

  static int notNegative(int value, String what) {
    return (int) notNegative((long) value, what);
  }

  static int positive(int value, String what) {
    if (value < 1) {
      throw new InvalidArgumentException(what + " must be at least 1, not " + value);
    }
    return value;
  }

  static int index(int index, int size) {
    if (index < 0 || index >= size) {
      throw new InvalidArgumentException("index " + index + " is not below the size " + size);
    }
    return index;
  }

  static byte[] utf8(String name, String what) {
    byte[] bytes = present(name, what).getBytes(StandardCharsets.UTF_8);
    // The encoder replaces half a surrogate pair, which would make two names one.
    if (!new String(bytes, StandardCharsets.UTF_8).equals(name)) {
      throw new InvalidArgumentException(what + " is not valid Unicode");
    }
    return bytes;
  }

  static long countOrNone(OptionalLong count, String what) {
    return present(count, what).isPresent() ? notNegative(count.getAsLong(), what) : Native.NONE;
  }
}
