package io.weir.iotdb.settings;

import io.weir.Broker;
import io.weir.Setting;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.WeirException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries settings on a broker of its own, since only the core reads their values. */
final class TrialBroker implements AutoCloseable {
  private static final String TOPIC = "trial";

  private final Broker<Object> broker = Broker.builder().build();

  TrialBroker() {
    broker.addTopic(TOPIC, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
  }

  /** The core's settings, and then the agent's. */
  List<String> names() {
    return Stream.concat(
            broker.settings().stream().map(Setting::name),
            Arrays.stream(AgentSetting.values()).map(AgentSetting::key))
        .collect(Collectors.toList());
  }

  /**
   * Returns it with its value in the one spelling.
   *
   * @throws IllegalArgumentException with the nearest name or the range, if it is refused
   */
  Given check(Given given) {
    Optional<AgentSetting> own = AgentSetting.named(given.name);
    if (own.isPresent()) {
      return own.get().check(given, this);
    }
    try {
      return given.withValue(spell(given.topics != null, given.name, given.value()));
    } catch (WeirException e) {
      // The core suggests only its own names.
      String more = names().contains(given.name) ? "" : ". The agent adds " + agentNames();
      throw new IllegalArgumentException(e.getMessage() + more, e);
    }
  }

  private static String agentNames() {
    return Arrays.stream(AgentSetting.values())
        .map(AgentSetting::key)
        .collect(Collectors.joining(", "));
  }

  /** Reads a time as the core reads those of its own settings. */
  long millis(String value) {
    return new BigInteger(spell(false, "max-wait-ms", value))
        .min(BigInteger.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  /** Likewise a whole number, from 1 to 50,000,000. */
  long count(String value) {
    return Long.parseLong(spell(false, "queue-capacity", value));
  }

  private String spell(boolean forTopic, String name, String value) {
    if (forTopic) {
      broker.configureTopic(TOPIC, name, value);
    } else {
      broker.configure(name, value);
    }
    List<Setting> settings = forTopic ? broker.settings(TOPIC) : broker.settings();
    return settings.stream().filter(one -> one.name().equals(name)).findAny().get().value();
  }

  @Override
  public void close() {
    broker.close();
  }
}
