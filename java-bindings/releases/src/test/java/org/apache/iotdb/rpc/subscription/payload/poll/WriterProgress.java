package org.apache.iotdb.rpc.subscription.payload.poll;

/** Stand-in. */
public record WriterProgress(long time, long sequence) {}
