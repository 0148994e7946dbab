package io.weir.iotdb.ops.report;

import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.weave.PartReport;
import java.nio.file.Path;

/** What a DataNode says of itself: of its settings and, in a view of the cluster, of its agent. */
public final class NodeReport {
  private final String node;
  private final String fault;
  private final boolean active;
  private final long partsOff;
  private final String settingsFile;
  private final String settingsFault;
  private final Long settingsHash;

  public NodeReport(HostReport host, AgentOptions options) {
    node = null;
    fault = null;
    active = host.isActive();
    boolean countsLosses = !host.names(PartReport.State.OFF).contains(HostReport.LOSSES);
    partsOff = host.unservedBrokers().size() + (countsLosses ? 0L : 1L);
    settingsFile = options.settings().file().map(Path::toString).orElse(null);
    settingsFault = options.settings().fault().orElse(null);
    settingsHash = (long) options.fingerprint();
  }

  /** Its address in a view of the cluster; else null. */
  public String node() {
    return node;
  }

  /** Why the view has no figures of it, or null. */
  public String fault() {
    return fault;
  }

  public boolean isActive() {
    return active;
  }

  /** How many of its brokers Weir does not serve, and 1 more if it does not count losses. */
  public long partsOff() {
    return partsOff;
  }

  public String settingsFile() {
    return settingsFile;
  }

  /** Why the settings file is not in force as it now is, or null. */
  public String settingsFault() {
    return settingsFault;
  }

  /** The same on nodes with the same settings. */
  public Long settingsHash() {
    return settingsHash;
  }
}
