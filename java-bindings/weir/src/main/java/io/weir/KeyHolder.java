package io.weir;

/** A consumer that has keys of a queue. Immutable. */
public final class KeyHolder extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 2;

  /** Returns the consumer's name. */
  public String consumer() {
    return text(0);
  }

  /** Returns how many of the queue's keys it has. */
  public long keys() {
    return word(1);
  }
  // End of the generated code.

  KeyHolder(Fields fields) {
    super(fields);
  }
}
