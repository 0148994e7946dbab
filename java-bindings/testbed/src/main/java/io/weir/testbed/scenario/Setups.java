package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Setup;
import java.time.Duration;

/** The setups that several scenarios share. Each further one costs the start of a cluster. */
public final class Setups {
  public static final String LEASE = "subscription_recycle_uncommitted_event_interval_ms";
  public static final String REGIONS = "default_data_region_group_num_per_database";
  public static final String REPLICAS = "data_replication_factor";
  public static final Duration WAL_SWEEP = Duration.ofSeconds(1);
  public static final Duration SHORT_LEASE = Duration.ofSeconds(5);
  public static final int DISCARD_AFTER = 3;
  public static final String REPAIR_LEFT_OUT = "keep-wal";
  public static final int CLUSTER_REGIONS = 12;

  /** IoTDB's defaults in full: unlike in the other setups, a database has two Regions or more. */
  public static final Setup DEFAULTS =
      Setup.PLAIN
          .with("data_region_group_extension_policy", "AUTO")
          .with("schema_region_group_extension_policy", "AUTO")
          .with(REGIONS, 2);

  /** A write that has been acknowledged survives {@code kill -9}. */
  public static final Setup DURABLE = Setup.PLAIN.with("wal_mode", "SYNC");

  /** Leases end soon. */
  public static final Setup FAILURES = Setup.PLAIN.with(LEASE, SHORT_LEASE.toMillis());

  /**
   * For work that counts events or waits for their end. Each tablet of a consensus topic is an
   * event of its own. A snapshot topic ends at a pipe heartbeat, which by default is 100 s away.
   */
  public static final Setup STEPWISE =
      Setup.PLAIN
          .with("subscription_consensus_batch_max_tablet_count", 1)
          .with("pipe_heartbeat_interval_seconds_for_collecting_pipe_meta", 2);

  /** Unusual settings of a consensus host, each of which only its own scenario notices. */
  public static final Setup UNUSUAL =
      with2012Settings(
          STEPWISE
              .with("subscription_consensus_watermark_enabled", true)
              .withAgentOption("discard-after=" + DISCARD_AFTER)
              .withAgentOption("repairs=-" + REPAIR_LEFT_OUT));

  public static final Setup THREE_NODES =
      Setup.PLAIN.with(REGIONS, CLUSTER_REGIONS).withDataNodes(3);

  /** Each database is one Region, with a replica on each of three nodes. */
  public static final Setup REPLICATED = DURABLE.withDataNodes(3);

  private Setups() {}

  /** The WAL is kept for 8 MiB in place of 512, in small files that are soon deleted. */
  public static Setup withShortRetention(Setup setup) {
    return setup
        .with("subscription_consensus_wal_retention_size_in_bytes", 8 * Bench.MIB)
        .with("wal_file_size_threshold_in_byte", Bench.MIB)
        .with("delete_wal_files_period_in_ms", WAL_SWEEP.toMillis());
  }

  /** For work that needs to know the size of each event. */
  public static Setup sizedEvents(Mode mode) {
    return mode == Mode.CONSENSUS ? STEPWISE : Setup.PLAIN;
  }

  /** Leases never end, and subscription has about 2.4 MB of memory, by the last proportion. */
  private static Setup with2012Settings(Setup setup) {
    return Host.isAtLeast2012()
        ? setup
            .with(LEASE, 0)
            .with("chunk_timeseriesmeta_free_memory_proportion", "1:100:200:50:200:200:200:50:2")
        : setup;
  }
}
