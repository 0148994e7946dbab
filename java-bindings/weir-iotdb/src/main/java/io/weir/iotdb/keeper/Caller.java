package io.weir.iotdb.keeper;

/** The consumer behind a request. */
public final class Caller {
  final String group;
  final String id;
  final String instance;
  final long heartbeatMs;

  /** The instance tells a consumer from a later one with its id. Older clients name none. */
  public Caller(String group, String id, String instance, long heartbeatMs) {
    this.group = group;
    this.id = id;
    this.instance = instance == null ? "" : instance;
    this.heartbeatMs = heartbeatMs;
  }
}
