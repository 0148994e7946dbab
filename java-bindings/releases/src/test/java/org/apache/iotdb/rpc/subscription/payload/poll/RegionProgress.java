package org.apache.iotdb.rpc.subscription.payload.poll;

import java.util.Map;

/** Stand-in. */
public record RegionProgress(Map<WriterId, WriterProgress> getWriterPositions) {}
