package io.weir.iotdb.settings;

import io.weir.WeirException;
import io.weir.iotdb.support.Log;
import java.util.Arrays;
import java.util.Optional;

/** The settings that concern IoTDB alone. They are given like those of the core's table. */
public enum AgentSetting {
  START_FROM("start-from", "now", "now or beginning", true) {
    @Override
    Optional<String> spell(String value, TrialBroker trial) {
      return Optional.of(Given.spell(value)).filter(BEGINNING::equals);
    }
  },
  /** A bare number is in milliseconds, and one meant as days must not end a subscription. */
  SUBSCRIPTION_EXPIRY(
      "subscription-expiry-ms", "604800000", "a time of at least 1 s, such as 7d, or never", true) {
    @Override
    Optional<String> spell(String value, TrialBroker trial) {
      return Given.spell(value).equals(NEVER)
          ? Optional.of(NEVER)
          : Optional.of(trial.millis(value)).filter(ms -> ms >= 1000).map(String::valueOf);
    }
  },
  WAL_LIMIT("wal-limit-mb", "auto", "a whole number of MiB from 1 to 50000000, or auto", false) {
    @Override
    Optional<String> spell(String value, TrialBroker trial) {
      return Optional.of(trial.count(value)).map(String::valueOf);
    }
  };

  static final String BEGINNING = "beginning";
  static final String NEVER = "never";

  private final String key;
  private final String defaultValue;
  private final String range;
  private final boolean perTopic;

  AgentSetting(String key, String defaultValue, String range, boolean perTopic) {
    this.key = key;
    this.defaultValue = defaultValue;
    this.range = range;
    this.perTopic = perTopic;
  }

  public static Optional<AgentSetting> named(String key) {
    return Arrays.stream(values()).filter(setting -> setting.key.equals(key)).findAny();
  }

  public String key() {
    return key;
  }

  public String defaultValue() {
    return defaultValue;
  }

  /** The one spelling of a value other than the default; empty if it is out of range. */
  abstract Optional<String> spell(String value, TrialBroker trial);

  Given check(Given given, TrialBroker trial) {
    if (!perTopic && !given.holdsForAll()) {
      throw new IllegalArgumentException(
          key + " holds for the whole DataNode, and cannot be given for a group or a topic");
    }
    if (Given.spell(given.value()).equals(defaultValue)) {
      return given.withValue(defaultValue);
    }
    try {
      return given.withValue(spell(given.value(), trial).orElseThrow(() -> outOfRange(given)));
    } catch (WeirException noTimeOrNumber) {
      throw outOfRange(given);
    }
  }

  private IllegalArgumentException outOfRange(Given given) {
    return new IllegalArgumentException(
        key + " is " + Log.quote(given.value()) + ", and it must be " + range);
  }
}
