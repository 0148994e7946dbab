package io.weir.iotdb.settings;

import java.util.Locale;

/** A value for a setting, from an option or from a line of the settings file. */
public final class Given {
  final String name;

  /** Null for all groups. */
  final Glob groups;

  /** Null for a whole group. */
  final Glob topics;

  private final String value;
  private final String source;

  Given(String name, Glob groups, Glob topics, String value, String source) {
    this.name = name;
    this.groups = groups;
    this.topics = topics;
    this.value = value;
    this.source = source;
  }

  /** A value that nobody has given. */
  public static Given byDefault(String name, String value, String source) {
    return new Given(name, null, null, value, source);
  }

  /** A name as people type it, as the core spells it. */
  static String spell(String name) {
    // Text that was pasted may have no-break spaces, which the core passes over too.
    return name.replaceAll("\\h", " ").trim().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Given withValue(String spelled) {
    return new Given(name, groups, topics, spelled, source);
  }

  public String value() {
    return value;
  }

  /** Where it was given, in words. */
  public String source() {
    return source;
  }

  public boolean holdsForAll() {
    return groups == null && topics == null;
  }

  /** The same for the same meaning, wherever it was given. */
  @Override
  public String toString() {
    return (groups == null ? "" : "group." + groups + ".")
        + (topics == null ? "" : "topic." + topics + ".")
        + name
        + " = "
        + value;
  }
}
