package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Listing;

/** The scenarios that provoke one fault of IoTDB's each. */
public final class RepairSuites {
  private RepairSuites() {}

  public static void list(Listing listing) {}
}
