package io.weir.iotdb.broker;

import io.weir.Budget;

/** What an event takes of a consumer's Thrift frame. */
public final class Frames {
  /** Room for the call's name, the status and the list around the payload; they take about 80. */
  private static final int ENVELOPE_BYTES = 256;

  private final long usablePercent;

  public Frames(boolean hostChecksSizes) {
    usablePercent = hostChecksSizes ? Budget.nineTenthsOf(100).bytes() : 100;
  }

  /** The largest payload that such a frame is sure to carry. */
  public long payloadIn(long frameBytes) {
    return (frameBytes - ENVELOPE_BYTES) / 100 * usablePercent;
  }

  /** The size to tell Weir: the smallest frame that is sure to carry such a payload. */
  public long sizeOf(long payloadBytes) {
    return payloadBytes * 100 / usablePercent + ENVELOPE_BYTES;
  }
}
