package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Listing;

/** The scenarios that write as applications do. */
public final class WorkloadSuites {
  private WorkloadSuites() {}

  public static void list(Listing listing) {}
}
