package org.apache.iotdb.consensus.iot;

/** Stand-in: the compiler must know the types of the parameters of a bind. */
public final class SubscriptionWalRetentionPolicy {}
