package org.apache.iotdb.db.conf;

/** Stand-in: node 0, whose own frame is no limit. */
public final class IoTDBConfig {
  public int getThriftMaxFrameSize() {
    return Integer.MAX_VALUE;
  }
}
