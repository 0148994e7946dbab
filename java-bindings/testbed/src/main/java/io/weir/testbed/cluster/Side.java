package io.weir.testbed.cluster;

/** Whether a DataNode runs with Weir's agent. */
public enum Side {
  STOCK,
  WEIR
}
