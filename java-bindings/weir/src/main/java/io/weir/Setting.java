package io.weir;

import java.util.ArrayList;
import java.util.List;

/** A setting, and its value in a group or topic at one moment. Immutable. */
public final class Setting {
  private final String[] fields;

  private Setting(String line) {
    fields = line.split("\t", -1);
  }

  static List<Setting> listOf(String lines) {
    List<Setting> settings = new ArrayList<>();
    for (String line : lines.split("\n", -1)) {
      settings.add(new Setting(line));
    }
    return settings;
  }

  /** Returns its name, such as {@code lease-ms}. */
  public String name() {
    return fields[0];
  }

  /** Returns its value, as {@link Broker#configure} takes it. A time is in milliseconds. */
  public String value() {
    return fields[1];
  }

  /** Returns its value in a group that does not set it. */
  public String defaultValue() {
    return fields[2];
  }

  /** Returns the values that it takes, in words. */
  public String range() {
    return fields[3];
  }

  /** Returns one sentence on what it does. */
  public String doc() {
    return fields[4];
  }

  /** Returns whether a topic may have a value of its own. */
  public boolean perTopic() {
    return Boolean.parseBoolean(fields[5]);
  }

  /** Returns whether this value is a topic's own, and so does not follow the group's. */
  public boolean setForTopic() {
    return Boolean.parseBoolean(fields[6]);
  }

  /** Returns {@code name=value}. */
  @Override
  public String toString() {
    return name() + "=" + value();
  }
}
