package io.weir.iotdb.broker;

/** What an event takes of a consumer's Thrift frame. */
public final class Frames {
  /** Room for the call's name, the status and the list around the payload; they take about 80. */
  private static final int ENVELOPE_BYTES = 256;

  private static volatile boolean hostChecksSizes;

  private Frames() {}

  /** From now on the host refuses a response over nine tenths of the frame, as it does in stock. */
  public static void leaveSizeCheckToHost() {
    hostChecksSizes = true;
  }

  public static boolean hostChecksSizes() {
    return hostChecksSizes;
  }

  /** The size to tell Weir: the smallest frame that is sure to carry such a payload. */
  public static long sizeOf(long payloadBytes) {
    return (hostChecksSizes ? payloadBytes + payloadBytes / 9 : payloadBytes) + ENVELOPE_BYTES;
  }
}
