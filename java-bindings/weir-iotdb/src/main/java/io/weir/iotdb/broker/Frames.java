package io.weir.iotdb.broker;

/** What an event takes of a consumer's Thrift frame. */
public final class Frames {
  /** Room for the call's name, the status and the list around the payload; they take about 80. */
  private static final int ENVELOPE_BYTES = 256;

  private Frames() {}

  /** The size to tell Weir: the smallest frame that is sure to carry such a payload. */
  public static long sizeOf(long payloadBytes) {
    return payloadBytes + ENVELOPE_BYTES;
  }
}
