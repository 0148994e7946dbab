package io.weir.iotdb.ops;

import io.weir.iotdb.ops.report.Filter;

/** What the command line asks of a DataNode. */
public final class Request {
  /** One for each command. */
  public enum Kind {
    STATUS,
    EXPLAIN,
    PARKED,
    RETRY,
    DISCARD,
    /** Lists what {@link #DISCARD} would take. */
    DISCARDABLE,
    RELEASE,
    ACKNOWLEDGE,
    SETTINGS,
    UNSUBSCRIBE,
    REPLAY
  }

  final Kind kind;
  final Filter filter;
  final Long event;

  /** Only the stuck events of this device, unless it is null. */
  String device;

  /** For a replay, the least timestamp. */
  Long from;

  /** Without it, an unsubscribe or a replay is only checked. */
  boolean confirmed;

  public Request(Kind kind, Filter filter) {
    this(kind, filter, null);
  }

  /** For one stuck event, or for all that the filter admits if that is null. */
  public Request(Kind kind, Filter filter, Long event) {
    this.kind = kind;
    this.filter = filter;
    this.event = event;
  }

  public Request confirmed() {
    confirmed = true;
    return this;
  }

  public Request ofDevice(String name) {
    device = name;
    return this;
  }

  public Request from(long timestamp) {
    from = timestamp;
    return this;
  }
}
