package io.weir.testbed.client;

import java.util.Arrays;

/** One row, with a checksum in place of its value. A changed value makes it another row. */
public record Row(String device, long time, int checksum) {
  /** The time of the rows that are written only to make IoTDB create Regions. */
  public static final long SEED_TIME = 0;

  static Row of(String device, long time, byte[] value) {
    return new Row(device, time, Arrays.hashCode(value));
  }
}
