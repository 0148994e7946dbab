package io.weir.iotdb.ops.report;

/** One value in force, and where it came from. */
public final class SettingReport {
  private final String group;
  private final String topic;
  private final String name;
  private final String value;
  private final String source;

  public SettingReport(String group, String topic, String name, String value, String source) {
    this.group = group;
    this.topic = topic;
    this.name = name;
    this.value = value;
    this.source = source;
  }

  /** Null for what a new group would get. */
  public String group() {
    return group;
  }

  /** Null for the group's value. */
  public String topic() {
    return topic;
  }

  public String name() {
    return name;
  }

  public String value() {
    return value;
  }

  public String source() {
    return source;
  }
}
