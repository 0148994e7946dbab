package io.weir.iotdb.ops.report;

import io.weir.iotdb.weave.PartReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The IoTDB release under the agent, and which of the agent's parts are on in it. */
public final class HostReport {
  private static final String SWITCH = "switch";

  private final String release;
  private final List<String> servedBrokers;
  private final List<String> unservedBrokers;
  private final List<PartReport> parts;

  /** The release is null if the server's jar does not say it. */
  public HostReport(String release, List<PartReport> parts, List<String> brokers) {
    this.release = release;
    this.parts = parts;
    this.servedBrokers = names(PartReport.State.ON);
    this.unservedBrokers = names(PartReport.State.OFF);
    servedBrokers.retainAll(brokers);
    unservedBrokers.retainAll(brokers);
  }

  /** What to call the host. */
  public String title() {
    return release == null ? "an IoTDB of unknown release" : "IoTDB " + release;
  }

  public List<PartReport> parts() {
    return parts;
  }

  /** The names of the parts in that state. */
  public List<String> names(PartReport.State state) {
    return parts.stream()
        .filter(part -> part.state() == state)
        .map(PartReport::name)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Whether Weir serves any of the host's brokers. */
  public boolean isActive() {
    return !servedBrokers.isEmpty();
  }

  /** The host's brokers that go on serving their topics themselves. */
  public List<String> unservedBrokers() {
    return unservedBrokers;
  }

  /** Whether the release has subscription off in its code, and the agent leaves it so. */
  public boolean isSwitchedOff() {
    return names(PartReport.State.OFF).contains(SWITCH);
  }

  /** The parts that the host needs, or may need, and goes without. */
  public List<PartReport> missedParts() {
    return parts.stream().filter(PartReport::isMissed).collect(Collectors.toList());
  }
}
