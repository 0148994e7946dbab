package org.apache.iotdb.rpc.subscription.payload.poll;

/** Stand-in: the compiler must know the types of the parameters of a poll. */
public final class TopicProgress {}
