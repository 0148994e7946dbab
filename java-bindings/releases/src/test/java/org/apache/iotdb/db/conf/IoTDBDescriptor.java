package org.apache.iotdb.db.conf;

/** Stand-in: the real one reads a DataNode's files. */
public final class IoTDBDescriptor {
  public static IoTDBDescriptor getInstance() {
    return new IoTDBDescriptor();
  }

  public IoTDBConfig getConfig() {
    return new IoTDBConfig();
  }
}
