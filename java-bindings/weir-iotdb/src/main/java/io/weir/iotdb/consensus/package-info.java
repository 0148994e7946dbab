/**
 * Serves consensus topics, whose queues the host keeps, through Weir's host-driven cursor. Nothing
 * here names a class of IoTDB: the host is seen through {@link io.weir.iotdb.consensus.RegionQueue}
 * and {@link io.weir.iotdb.broker.Catalog}.
 */
package io.weir.iotdb.consensus;
