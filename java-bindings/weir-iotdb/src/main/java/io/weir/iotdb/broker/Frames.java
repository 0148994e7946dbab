package io.weir.iotdb.broker;

import io.weir.Budget;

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
    long usablePercent = hostChecksSizes ? Budget.nineTenthsOf(100).bytes() : 100;
    return payloadBytes * 100 / usablePercent + ENVELOPE_BYTES;
  }
}
