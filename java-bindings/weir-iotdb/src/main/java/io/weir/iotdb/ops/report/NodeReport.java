package io.weir.iotdb.ops.report;

import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HookFailures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a DataNode says of itself: of its settings and, in a view of the cluster, of its agent. */
public final class NodeReport {
  private final String node;
  private final String fault;
  private final boolean active;
  private final long partsOff;
  private final List<String> faults = new ArrayList<>();
  private final long faultCount;
  private final String protocolLimit;
  private final String settingsFile;
  private final String settingsFault;
  private final Long settingsHash;

  NodeReport(
      HostReport host,
      AgentOptions options,
      HookFailures hookFailures,
      List<String> otherFaults,
      Protocol protocol) {
    node = null;
    fault = null;
    active = host.isActive() && !host.isSwitchedOff();
    partsOff = host.missedParts().size();
    for (HookFailures.Failure failure : hookFailures.all()) {
      faults.add(
          failure.place()
              + " has failed, and IoTDB went on without it (failures: "
              + failure.count()
              + "; the first: "
              + Log.quote(failure.firstCause())
              + ")");
    }
    faults.addAll(otherFaults);
    faultCount = faults.size();
    protocolLimit = protocol.limitHere().orElse(null);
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

  /** How many parts it goes without that it may need, and that no option has turned off. */
  public long partsOff() {
    return partsOff;
  }

  /** What is wrong outside any group. A view of the cluster has only their number. */
  public List<String> faults() {
    return faults == null ? Collections.emptyList() : faults;
  }

  public long faultCount() {
    return faultCount;
  }

  /** Why it can have no consensus topics, or null. */
  public String protocolLimit() {
    return protocolLimit;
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
