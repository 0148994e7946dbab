package io.weir;

import java.util.Optional;

/** Reads an enum whose constants stand in the order of the core's numbers, and end in UNKNOWN. */
final class Numbered<T extends Enum<T>> {
  private final T[] values;

  Numbered(Class<T> type) {
    values = type.getEnumConstants();
  }

  Optional<T> optional(long word) {
    return word == Native.NONE ? Optional.empty() : Optional.of(of(word));
  }

  /** A later native library may give a number that this jar has no constant for. */
  T of(long number) {
    return values[number >= 0 && number < values.length ? (int) number : values.length - 1];
  }
}
