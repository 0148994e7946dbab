package io.weir.iotdb.settings;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * All settings that were given, at one moment. A topic's value goes before its group's, one that
 * names groups before one that does not, and otherwise the later before the earlier.
 */
public final class GivenSettings {
  public static final String LEASE = "lease-ms";

  /** A century, so that adding it to a time cannot overflow. */
  private static final long LONGEST_EXPIRY_MS = TimeUnit.DAYS.toMillis(36_500);

  private final List<Given> all = new ArrayList<>();
  private final OptionalInt leaseMs;

  GivenSettings(List<Given> options, List<Given> file) {
    all.addAll(options);
    all.addAll(file);
    all.sort(Comparator.comparing(given -> given.groups != null));
    Given lease = ofGroup(null).get(LEASE);
    leaseMs =
        lease == null
            ? OptionalInt.empty()
            : OptionalInt.of(
                new BigInteger(lease.value())
                    .min(BigInteger.valueOf(Integer.MAX_VALUE))
                    .intValue());
  }

  /** By name. With a null group, those for all groups. */
  public Map<String, Given> ofGroup(String group) {
    return matching(group, given -> given.topics == null);
  }

  /** Those in which the topic may differ from its group, by name. */
  public Map<String, Given> ofTopic(String group, String topic) {
    return matching(group, given -> given.topics != null && given.topics.matches(topic));
  }

  private Map<String, Given> matching(String group, Predicate<Given> level) {
    Map<String, Given> byName = new LinkedHashMap<>();
    all.stream()
        .filter(given -> level.test(given) && (given.groups == null || given.groups.matches(group)))
        .forEach(given -> byName.put(given.name, given));
    return byName;
  }

  /** The lease of the whole node, cut to what the host's own setting can hold. */
  public OptionalInt leaseMs() {
    return leaseMs;
  }

  /** Whether a new subscription first gets what is stored. */
  public boolean startsFromBeginning(String group, String topic) {
    return valueOf(AgentSetting.START_FROM, group, topic).equals(AgentSetting.BEGINNING);
  }

  /** For how long a subscription is kept without a consumer; empty for ever. */
  public OptionalLong subscriptionExpiryMs(String group, String topic) {
    String ms = valueOf(AgentSetting.SUBSCRIPTION_EXPIRY, group, topic);
    return ms.equals(AgentSetting.NEVER)
        ? OptionalLong.empty()
        : OptionalLong.of(Math.min(Long.parseLong(ms), LONGEST_EXPIRY_MS));
  }

  /** The most WAL that subscriptions may hold on this node; empty if the agent is to choose. */
  public OptionalLong walLimitBytes() {
    String mib = valueOf(AgentSetting.WAL_LIMIT, null, null);
    return mib.equals(AgentSetting.WAL_LIMIT.defaultValue())
        ? OptionalLong.empty()
        : OptionalLong.of(Long.parseLong(mib) << 20);
  }

  private String valueOf(AgentSetting setting, String group, String topic) {
    String key = setting.key();
    Given given = ofTopic(group, topic).getOrDefault(key, ofGroup(group).get(key));
    return given == null ? setting.defaultValue() : given.value();
  }

  /** The order counts only among the values of one setting. */
  @Override
  public String toString() {
    return all.stream()
        .sorted(Comparator.comparing(given -> given.name))
        .map(Given::toString)
        .collect(Collectors.joining("\n"));
  }
}
