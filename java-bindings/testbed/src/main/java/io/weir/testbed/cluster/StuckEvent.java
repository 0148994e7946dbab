package io.weir.testbed.cluster;

import java.util.List;

/** One event of those that {@code parked --json} prints. */
public record StuckEvent(String device, String state, long rows, long attempts) {
  private record Listing(List<StuckEvent> parked) {}

  public static List<StuckEvent> listedBy(WeirCommand parked) {
    return parked.json(Listing.class).parked();
  }
}
