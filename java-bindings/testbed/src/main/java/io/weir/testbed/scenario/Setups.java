package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Setup;
import java.time.Duration;

/** The setups that several scenarios share. */
public final class Setups {
  public static final String LEASE = "subscription_recycle_uncommitted_event_interval_ms";
  public static final String REGIONS = "default_data_region_group_num_per_database";
  public static final Duration SHORT_LEASE = Duration.ofSeconds(5);

  /** Leases end soon, and a write that has been acknowledged survives {@code kill -9}. */
  public static final Setup FAILURES =
      Setup.PLAIN.with(LEASE, SHORT_LEASE.toMillis()).with("wal_mode", "SYNC");

  /** Each tablet of a consensus topic is an event of its own. */
  public static final Setup ONE_TABLET =
      Setup.PLAIN.with("subscription_consensus_batch_max_tablet_count", 1);

  private Setups() {}

  /** For work that needs to know the size of each event. */
  public static Setup sizedEvents(Mode mode) {
    return mode == Mode.CONSENSUS ? ONE_TABLET : Setup.PLAIN;
  }
}
