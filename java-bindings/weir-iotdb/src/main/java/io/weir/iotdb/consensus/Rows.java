package io.weir.iotdb.consensus;

/** Some tablets as the client reads them, of one device or of any. Immutable. */
public final class Rows {
  /** What a message says of all its rows. Those with equal headings can share a message. */
  public interface Heading {
    /** The size of such a message without its tablets. */
    int messageBytes();
  }

  public final Heading heading;

  /** Null if they may be of any. */
  public final String device;

  /** Among the events that were cut together, the first that they have a row of. */
  public final int firstEvent;

  public final int count;

  /** The writes that they are from. */
  public final int entries;

  public final int tablets;
  public final byte[] bytes;

  public Rows(
      Heading heading,
      String device,
      int firstEvent,
      int count,
      int entries,
      int tablets,
      byte[] bytes) {
    this.heading = heading;
    this.device = device;
    this.firstEvent = firstEvent;
    this.count = count;
    this.entries = entries;
    this.tablets = tablets;
    this.bytes = bytes;
  }

  Rows withBytes(byte[] others) {
    return new Rows(heading, device, firstEvent, count, entries, tablets, others);
  }
}
