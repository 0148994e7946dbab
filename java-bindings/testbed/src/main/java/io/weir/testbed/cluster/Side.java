package io.weir.testbed.cluster;

import java.util.Locale;

/** Whether a DataNode runs with Weir's agent. */
public enum Side {
  STOCK,
  WEIR;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
