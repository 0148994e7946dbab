package io.weir.iotdb.settings;

import io.weir.Broker;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.WeirException;
import io.weir.iotdb.support.Log;
import java.util.List;
import java.util.regex.Pattern;

/** An option of the form {@code NAME@GLOB=VALUE}: one of the core's settings, for some topics. */
final class TopicSetting {
  final String option;
  final String name;
  final String value;
  private final Pattern glob;

  TopicSetting(String option, String name, Pattern glob, String value) {
    this.option = option;
    this.name = name;
    this.glob = glob;
    this.value = value;
  }

  boolean holdsFor(String topic) {
    return glob.matcher(topic).matches();
  }

  /** Tries the setting on a topic of that broker, and returns it as the core spells it. */
  TopicSetting checkedOn(Broker<Object> trial, List<String> settingNames) {
    if (!settingNames.contains(name)) {
      throw new IllegalArgumentException(
          "option " + Log.quote(option) + " names no setting that can be given for some topics");
    }
    String topic = "trial";
    try {
      trial.addTopic(topic, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
      trial.configureTopic(topic, name, value);
      String spelled =
          trial.settings(topic).stream()
              .filter(one -> one.name().equals(name))
              .findAny()
              .get()
              .value();
      trial.removeTopic(topic);
      return new TopicSetting(option, name, glob, spelled);
    } catch (WeirException e) {
      throw new IllegalArgumentException(
          "option " + Log.quote(option) + " is refused: " + e.getMessage(), e);
    }
  }
}
