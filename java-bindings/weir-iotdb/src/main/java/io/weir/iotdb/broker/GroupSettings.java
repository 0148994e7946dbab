package io.weir.iotdb.broker;

import io.weir.Broker;
import io.weir.Setting;
import io.weir.TopicMode;
import io.weir.iotdb.settings.AgentSetting;
import io.weir.iotdb.settings.Given;
import io.weir.iotdb.settings.GivenSettings;
import io.weir.iotdb.settings.LiveSettings;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a group's broker in line with what was given, and with the host's settings. */
public final class GroupSettings {
  private static final String TIMEOUT = "consumer-timeout-ms";
  private static final String IN_FLIGHT = "max-in-flight";
  private static final String CAPACITY = "queue-capacity";
  private static final long LEAST_CAPACITY = 1_000_000;
  private static final String ORDERING = "ordering";
  private static final String HOST = "IoTDB";
  private static final String AGENT = "the agent's default";
  private static final String PASS_AFTER = "pass-after";

  /** About 6 s of growing waits. Stock IoTDB goes on after ten quick tries, and drops the event. */
  private static final Given SHARED_PASS_AFTER = Given.byDefault(PASS_AFTER, "7", AGENT);

  private static final long ENDLESS_MS = HostFacts.ENDLESS.toMillis();

  /** Takes one value in force. The topic is null for the group's. */
  public interface Visitor {
    void visit(String topic, String name, String value, String source);
  }

  private final String group;
  private final Broker<Object> broker;
  private final LiveSettings live;
  private final HostFacts host;
  private final Map<String, Long> leaseMsByTopic = new ConcurrentHashMap<>();

  /** Of the topics whose lease goes before the host's own. */
  private final Set<String> givenLeases = ConcurrentHashMap.newKeySet();

  private final Map<String, Map<String, String>> valuesOfIncremental = new ConcurrentHashMap<>();

  private final Set<String> topics = new TreeSet<>();
  private final Set<String> sharedTopics = new TreeSet<>();
  private volatile GivenSettings applied;

  GroupSettings(String group, Broker<Object> broker, LiveSettings live, HostFacts host) {
    this.group = group;
    this.broker = broker;
    this.live = live;
    this.host = host;
    follow();
  }

  /** Takes up a change of the settings file. */
  synchronized void follow() {
    GivenSettings current = live.current();
    if (!current.equals(applied)) {
      Map<String, String> values = hostValues();
      current.ofGroup(group).forEach((name, given) -> values.put(name, given.value()));
      // In this order a value that moves between a topic and its group holds all the while.
      topics.forEach(topic -> giveOwn(topic, current));
      broker
          .settings()
          .forEach(setting -> broker.configure(setting.name(), values.get(setting.name())));
      topics.forEach(topic -> dropTheRest(topic, current));
      applied = current;
    }
  }

  private Map<String, String> hostValues() {
    Map<String, String> values = new HashMap<>();
    values.put(GivenSettings.LEASE, Long.toString(host.lease().toMillis()));
    host.consumerTimeout().ifPresent(time -> values.put(TIMEOUT, Long.toString(time.toMillis())));
    return values;
  }

  /** A shared topic promises no order, so one bad event need not stop it. */
  private Map<String, Given> ownOf(String topic, GivenSettings current) {
    Map<String, Given> own = current.ofTopic(group, topic);
    if (sharedTopics.contains(topic) && !current.ofGroup(group).containsKey(PASS_AFTER)) {
      own.putIfAbsent(PASS_AFTER, SHARED_PASS_AFTER);
    }
    return own;
  }

  private void giveOwn(String topic, GivenSettings current) {
    Map<String, Given> own = ownOf(topic, current);
    own.keySet().removeIf(name -> AgentSetting.named(name).isPresent());
    own.forEach((name, given) -> broker.configureTopic(topic, name, given.value()));
  }

  private void dropTheRest(String topic, GivenSettings current) {
    Map<String, Given> own = ownOf(topic, current);
    broker.settings(topic).stream()
        .filter(Setting::setForTopic)
        .filter(setting -> !own.containsKey(setting.name()))
        .forEach(setting -> broker.configureTopic(topic, setting.name(), null));

    long ms = millis(GivenSettings.LEASE, broker.settings(topic));
    leaseMsByTopic.put(topic, ms);
    Given lease =
        own.getOrDefault(GivenSettings.LEASE, current.ofGroup(group).get(GivenSettings.LEASE));
    if (lease == null || lease.holdsForAll()) {
      givenLeases.remove(topic);
    } else {
      givenLeases.add(topic);
    }
    if (valuesOfIncremental.containsKey(topic)) {
      adaptIncremental(
          topic, own.containsKey(IN_FLIGHT) || current.ofGroup(group).containsKey(IN_FLIGHT));
    }
  }

  /**
   * Its events are a few rows each, and bounded by their memory. With strict order one goes out at
   * a time, since a push consumer commits what followed a failure before it reports that.
   */
  private void adaptIncremental(String topic, boolean inFlightIsGiven) {
    Map<String, String> values = new HashMap<>();
    broker.settings(topic).forEach(setting -> values.put(setting.name(), setting.value()));
    valuesOfIncremental.put(topic, values);
    if (Long.parseLong(values.get(CAPACITY)) < LEAST_CAPACITY) {
      // A write's slices enter together, and so do those that a failing one is cut into.
      broker.configureTopic(topic, CAPACITY, Long.toString(LEAST_CAPACITY));
    }
    if ("strict".equals(values.get(ORDERING))) {
      broker.configureTopic(topic, IN_FLIGHT, "1");
    } else if (!inFlightIsGiven) {
      broker.configureTopic(topic, IN_FLIGHT, "unlimited");
    }
  }

  /** That of the group if the topic has gone. */
  public synchronized long stallTimeoutMs(String topic) {
    return millis(
        "stall-timeout-ms", topics.contains(topic) ? broker.settings(topic) : broker.settings());
  }

  /** Whether that incremental topic keeps the order of each device, and not of each Region. */
  public boolean splitsByDevice(String topic) {
    return "key".equals(valueOf(topic, ORDERING));
  }

  public boolean isPaused(String topic) {
    return Boolean.parseBoolean(valueOf(topic, "paused"));
  }

  private String valueOf(String topic, String name) {
    return valuesOfIncremental.getOrDefault(topic, Collections.emptyMap()).get(name);
  }

  synchronized void topicAdded(String topic, TopicMode mode, boolean isIncremental) {
    if (mode == TopicMode.SHARED) {
      sharedTopics.add(topic);
    }
    if (isIncremental) {
      valuesOfIncremental.put(topic, Collections.emptyMap());
    }
    giveOwn(topic, applied);
    dropTheRest(topic, applied);
    topics.add(topic);
  }

  /** Call it before the broker loses the topic. */
  synchronized void topicRemoved(String topic) {
    topics.remove(topic);
    sharedTopics.remove(topic);
    leaseMsByTopic.remove(topic);
    givenLeases.remove(topic);
    valuesOfIncremental.remove(topic);
  }

  /** Takes over the lease that the host has for a topic. At 0 or less it never ends. */
  void followLease(String topic, long hostsMs) {
    Long ms = hostsMs > 0 ? Math.min(hostsMs, ENDLESS_MS) : ENDLESS_MS;
    if (!ms.equals(leaseMsByTopic.get(topic)) && !givenLeases.contains(topic)) {
      synchronized (this) {
        if (topics.contains(topic) && !givenLeases.contains(topic)) {
          broker.configureTopic(topic, GivenSettings.LEASE, ms.toString());
          leaseMsByTopic.put(topic, ms);
        }
      }
    }
  }

  /** All of the group's values, and then those in which its topics differ. */
  public synchronized void describe(Visitor visitor) {
    follow();
    Map<String, Given> ofGroup = applied.ofGroup(group);
    Set<String> hosts = hostValues().keySet();
    for (Setting setting : broker.settings()) {
      String name = setting.name();
      String source = hosts.contains(name) ? HOST : "the library's default";
      visitor.visit(null, name, setting.value(), sourceOf(ofGroup.get(name), source));
    }
    for (AgentSetting setting : AgentSetting.values()) {
      Given given = ofGroup.get(setting.key());
      String value = given == null ? setting.defaultValue() : given.value();
      visitor.visit(null, setting.key(), value, sourceOf(given, AGENT));
    }
    for (String topic : topics) {
      Map<String, Given> own = ownOf(topic, applied);
      own.forEach(
          (name, given) ->
              AgentSetting.named(name)
                  .ifPresent(any -> visitor.visit(topic, name, given.value(), given.source())));
      broker.settings(topic).stream()
          .filter(Setting::setForTopic)
          .forEach(
              one ->
                  visitor.visit(
                      topic,
                      one.name(),
                      one.value(),
                      sourceOf(
                          own.get(one.name()),
                          one.name().equals(GivenSettings.LEASE) ? HOST : AGENT)));
    }
  }

  private static String sourceOf(Given given, String otherwise) {
    return given == null ? otherwise : given.source();
  }

  private static long millis(String name, List<Setting> settings) {
    Setting setting = settings.stream().filter(one -> one.name().equals(name)).findAny().get();
    return new BigInteger(setting.value()).min(BigInteger.valueOf(ENDLESS_MS)).longValue();
  }
}
