package io.weir;

/** A setting, and its value in a group or topic at one moment. Immutable. */
public final class Setting extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 7;

  /** Returns its name, such as {@code lease-ms}. */
  public String name() {
    return text(0);
  }

  /** Returns its value, as {@link Broker#configure} takes it. A time is in milliseconds. */
  public String value() {
    return text(1);
  }

  /** Returns its value in a group that does not set it. */
  public String defaultValue() {
    return text(2);
  }

  /** Returns the values that it takes, in words. */
  public String range() {
    return text(3);
  }

  /** Returns one sentence on what it does. */
  public String doc() {
    return text(4);
  }

  /** Returns whether a topic may have a value of its own. */
  public boolean perTopic() {
    return word(5) != 0;
  }

  /** Returns whether this value is a topic's own, and so does not follow the group's. */
  public boolean setForTopic() {
    return word(6) != 0;
  }
  // End of the generated code.

  Setting(Fields fields) {
    super(fields);
  }

  /** Returns {@code name=value}. */
  @Override
  public String toString() {
    return name() + "=" + value();
  }
}
