package io.weir.iotdb.consensus;

/** How a consumer names a message of a topic that it has received. */
public final class Receipt {
  final String region;
  final long messageId;

  public Receipt(String region, long messageId) {
    this.region = region;
    this.messageId = messageId;
  }
}
