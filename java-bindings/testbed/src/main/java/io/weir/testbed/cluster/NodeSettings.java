package io.weir.testbed.cluster;

import java.util.List;
import java.util.Properties;

/** Makes the {@code iotdb-system.properties} of one cluster's nodes, on free loopback ports. */
final class NodeSettings {
  static final String ADDRESS = "127.0.0.1";
  static final String CONFIG_PORT = "cn_internal_port";
  static final String CLIENT_PORT = "dn_rpc_port";
  static final String METRICS_PORT = "dn_metric_prometheus_reporter_port";

  private static final String REGIONS = "default_data_region_group_num_per_database";

  /** Each Region has a WAL buffer of 32 MiB, outside the heap. */
  private static final int MOST_FULL_BUFFERS = 16;

  private final Setup setup;
  private final String seedPort;

  NodeSettings(Setup setup) {
    this(setup, Ports.next());
  }

  /** For a cluster whose ConfigNode has that port. */
  NodeSettings(Setup setup, int seedPort) {
    this.setup = setup;
    this.seedPort = Integer.toString(seedPort);
  }

  Properties forConfigNode() {
    Properties settings = shared();
    settings.setProperty(CONFIG_PORT, seedPort);
    settings.setProperty("cn_consensus_port", freePort());
    settings.setProperty("cn_metric_level", "OFF");
    return settings;
  }

  Properties forDataNode() {
    Properties settings = shared();
    for (String port :
        List.of(
            CLIENT_PORT,
            METRICS_PORT,
            "dn_internal_port",
            "dn_mpp_data_exchange_port",
            "dn_schema_region_consensus_port",
            "dn_data_region_consensus_port")) {
      settings.setProperty(port, freePort());
    }
    settings.setProperty("dn_metric_reporter_list", "PROMETHEUS");
    return settings;
  }

  private Properties shared() {
    Properties settings = new Properties();
    for (String address : List.of("cn_internal_address", "dn_internal_address", "dn_rpc_address")) {
      settings.setProperty(address, ADDRESS);
    }
    settings.setProperty("cn_seed_config_node", ADDRESS + ":" + seedPort);
    settings.setProperty("dn_seed_config_node", ADDRESS + ":" + seedPort);
    settings.setProperty("dn_join_cluster_retry_interval_ms", "1000");
    settings.setProperty("data_replication_factor", Integer.toString(setup.dataNodes()));
    settings.setProperty("schema_replication_factor", Integer.toString(setup.dataNodes()));
    settings.setProperty("data_region_group_extension_policy", "CUSTOM");
    settings.setProperty("schema_region_group_extension_policy", "CUSTOM");
    settings.setProperty(REGIONS, "1");
    if (Integer.parseInt(setup.settings().getOrDefault(REGIONS, "1")) > MOST_FULL_BUFFERS) {
      settings.setProperty("wal_buffer_size_in_byte", Integer.toString(4 << 20));
    }
    settings.setProperty("disk_space_warning_threshold", "0.001");
    settings.putAll(setup.settings());
    return settings;
  }

  private static String freePort() {
    return Integer.toString(Ports.next());
  }
}
