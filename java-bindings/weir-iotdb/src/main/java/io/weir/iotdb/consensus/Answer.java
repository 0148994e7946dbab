package io.weir.iotdb.consensus;

/** What a consumer can say of a message. */
public enum Answer {
  COMMIT,
  NACK,
  /** It still has the message, and wants its lease to start again. */
  RENEW
}
