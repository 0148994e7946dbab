package io.weir.iotdb.keeper;

/** A request that a subscription be sent the rows that are stored. */
public final class HistoryRequest {
  private final long id;
  private final long from;

  HistoryRequest(long id, long from) {
    this.id = id;
    this.from = from;
  }

  /** Rises with each request for the subscription, and is the same on all nodes. */
  public long id() {
    return id;
  }

  /** The least timestamp of a row to send; {@link Long#MIN_VALUE} for all. */
  public long from() {
    return from;
  }
}
