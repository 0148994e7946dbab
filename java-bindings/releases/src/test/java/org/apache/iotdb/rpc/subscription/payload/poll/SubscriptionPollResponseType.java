package org.apache.iotdb.rpc.subscription.payload.poll;

/** Stand-in. */
public enum SubscriptionPollResponseType {
  ERROR,
  TABLETS,
  WATERMARK;

  @SuppressWarnings("EnumOrdinal") // The numbers only need to differ.
  public short getType() {
    return (short) ordinal();
  }
}
