package org.apache.iotdb.consensus.iot.subscription;

/** Stand-in: a queue counts its rejections by reason. */
public enum SubscriptionQueueRejectionReason {
  NONE
}
