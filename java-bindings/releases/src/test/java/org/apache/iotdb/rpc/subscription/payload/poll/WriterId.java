package org.apache.iotdb.rpc.subscription.payload.poll;

/** Stand-in. */
public record WriterId(String region, int node) {}
