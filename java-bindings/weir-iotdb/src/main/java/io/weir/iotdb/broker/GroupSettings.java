package io.weir.iotdb.broker;

import io.weir.Broker;
import io.weir.Options;
import io.weir.Setting;
import io.weir.iotdb.settings.AgentOptions;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a group's broker the agent's options, the host's settings and the agent's defaults. */
final class GroupSettings {
  /** The core's limit on queued events. */
  private static final long LARGEST_CAPACITY = 50_000_000;

  /**
   * A client that auto-commits holds up to ten seconds of events. One Region makes far fewer than a
   * thousand in a second, so this bound meets only a consumer that has stopped committing.
   */
  private static final String MAX_IN_FLIGHT = "10000";

  private static final String LEASE = "lease-ms";
  private static final String TARGET = "response-target-ms";
  private static final long LONGEST_TARGET_MS = 1000;
  private static final long TARGETS_IN_A_TIMEOUT = 10;

/** Auto-commit goes by the clock, and may commit a response before it is worked through. */
private static final String GRACE = "handover-grace-ms";

private static final long TARGETS_IN_A_GRACE = 3;

  private static final long ENDLESS_MS = HostFacts.ENDLESS.toMillis();

  private final Broker<Object> broker;
  private final AgentOptions options;
  private final long leaseMs;
  private final long timeoutMs;
  private final Map<String, Long> leaseMsByTopic = new ConcurrentHashMap<>();

  /** The broker was opened with {@link #initial}. */
  GroupSettings(Broker<Object> broker, AgentOptions options) {
    this.broker = broker;
    this.options = options;
    this.leaseMs = millis(LEASE, broker.settings());
    this.timeoutMs = millis("consumer-timeout-ms", broker.settings());
    fitTarget();
  }

  static Options initial(AgentOptions options, HostFacts host) {
    // The host cannot be refused an event; pipe topics hold back before it makes one.
    Options.Builder settings =
        Options.builder()
            .queueCapacity(LARGEST_CAPACITY)
            .reportMoves(true)
            .lease(host.lease())
            .unlimitedAttempts()
            .set("follow-load", "true").set(GRACE, Long.toString(TARGETS_IN_A_GRACE * LONGEST_TARGET_MS))
            .set("max-in-flight", MAX_IN_FLIGHT);
    host.consumerTimeout().ifPresent(settings::consumerTimeout);
    options.settings().forEach(settings::set);
    return settings.build();
  }

  long leaseMs() {
    return leaseMs;
  }

  void topicAdded(String topic) {
    options.settings(topic).forEach((name, value) -> broker.configureTopic(topic, name, value));
    leaseMsByTopic.put(topic, millis(LEASE, broker.settings(topic)));
    fitTarget();
  }

  void topicRemoved(String topic) {
    leaseMsByTopic.remove(topic);
    fitTarget();
  }

  /** Takes over the lease that the host has for a topic. At 0 or less it never ends. */
  void followLease(String topic, long hostsMs) {
    Long ms = hostsMs > 0 ? Math.min(hostsMs, ENDLESS_MS) : ENDLESS_MS;
    if (!ms.equals(leaseMsByTopic.get(topic))) {
      synchronized (this) {
        broker.configureTopic(topic, LEASE, ms.toString());
        leaseMsByTopic.replace(topic, ms);
        fitTarget();
      }
    }
  }

  /** One response spans all topics, so the shortest lease counts. */
  private synchronized void fitTarget() {
    if (!options.settings().containsKey(TARGET)) {
      long shortest =
          Math.min(timeoutMs, leaseMsByTopic.values().stream().min(Long::compare).orElse(leaseMs));
      long targetMs = Math.max(1, Math.min(LONGEST_TARGET_MS, shortest / TARGETS_IN_A_TIMEOUT));
      broker.configure(TARGET, Long.toString(targetMs));
    }
  }

  private static long millis(String name, List<Setting> settings) {
    Setting setting = settings.stream().filter(one -> one.name().equals(name)).findAny().get();
    return new BigInteger(setting.value()).min(BigInteger.valueOf(ENDLESS_MS)).longValue();
  }
}
