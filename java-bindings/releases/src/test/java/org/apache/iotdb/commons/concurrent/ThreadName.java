package org.apache.iotdb.commons.concurrent;

/** Stand-in: the name that a queue's class asks for as it loads. */
public enum ThreadName {
  SUBSCRIPTION_CONSENSUS_PREFETCH_EXECUTOR_POOL
}
