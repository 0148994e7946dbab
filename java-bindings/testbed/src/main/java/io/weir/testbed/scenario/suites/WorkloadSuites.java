package io.weir.testbed.scenario.suites;

import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.workloads.FullSpeed;
import java.util.Locale;

/** The scenarios that write as applications do. */
public final class WorkloadSuites {
  private WorkloadSuites() {}

  public static void list(Listing listing) {
    for (Style style : Style.values()) {
      String name = "by-" + style.name().toLowerCase(Locale.ROOT).replace('_', '-');
      Need[] needs = style.isTableModel() ? new Need[] {Need.RELEASE_2012} : new Need[0];
      listing.add(Suite.WORKLOADS, "c-" + name, new FullSpeed(Mode.CONSENSUS, style));
      listing.add(Suite.WORKLOADS, name, new FullSpeed(Mode.LIVE, style), needs);
    }
  }
}
