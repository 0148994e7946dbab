package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Listing;

/** The scenarios of reading the WAL while it is written. */
public final class WalSuites {
  private WalSuites() {}

  public static void list(Listing listing) {}
}
