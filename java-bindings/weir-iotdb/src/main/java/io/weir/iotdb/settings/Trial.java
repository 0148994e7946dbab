package io.weir.iotdb.settings;

import io.weir.Broker;
import io.weir.Setting;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.List;
import java.util.stream.Collectors;

/** Tries settings on a broker of its own, since only the core reads their values. */
final class Trial implements AutoCloseable {
  private static final String TOPIC = "trial";

  private final Broker<Object> broker = Broker.builder().build();

  Trial() {
    broker.addTopic(TOPIC, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
  }

  List<String> names() {
    return broker.settings().stream().map(Setting::name).collect(Collectors.toList());
  }

  /**
   * Returns it with its value as the core spells it.
   *
   * @throws io.weir.WeirException with the nearest name or the range, if the core refuses it
   */
  Given check(Given given) {
    if (given.topics == null) {
      broker.configure(given.name, given.value());
    } else {
      broker.configureTopic(TOPIC, given.name, given.value());
    }
    List<Setting> settings = given.topics == null ? broker.settings() : broker.settings(TOPIC);
    return given.withValue(
        settings.stream().filter(one -> one.name().equals(given.name)).findAny().get().value());
  }

  @Override
  public void close() {
    broker.close();
  }
}
