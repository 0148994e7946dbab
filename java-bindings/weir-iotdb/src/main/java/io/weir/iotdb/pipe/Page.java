package io.weir.iotdb.pipe;

/** One serialized answer to a consumer: the start of an event, a later part, or its end. */
public final class Page {
  private final short type;
  private final byte[] bytes;
  private final boolean last;

  /** {@code type} is the host's response type; {@code last} marks the page that ends its event. */
  public Page(short type, byte[] bytes, boolean last) {
    this.type = type;
    this.bytes = bytes;
    this.last = last;
  }

  public short type() {
    return type;
  }

  /** The page itself, not a copy. */
  public byte[] bytes() {
    return bytes;
  }

  public boolean isLast() {
    return last;
  }
}
