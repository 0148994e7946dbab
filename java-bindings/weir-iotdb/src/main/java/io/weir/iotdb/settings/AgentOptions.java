package io.weir.iotdb.settings;

import io.weir.Broker;
import io.weir.Setting;
import io.weir.Weir;
import io.weir.WeirException;
import io.weir.iotdb.support.Log;
import java.io.File;
import java.math.BigInteger;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The options after {@code -javaagent:weir-iotdb.jar=}. Any that is not the agent's own is a row of
 * the core's table of settings, and only the core reads its value.
 */
public final class AgentOptions {
  private static final String OWN_NAMES =
      "exclusive, discard-after, enable-subscription, pipe-events-per-poll, prefetch-mb,"
          + " replay-memory-mb, spill-dir, repairs";

  /**
   * No option: the host cannot be refused an event, so pipe topics hold back before it makes one.
   */
  private static final String CAPACITY = "queue-capacity";

  private static final int MIB = 1 << 20;

  private final List<Pattern> exclusive = new ArrayList<>();
  private final Set<String> repairsOff = new LinkedHashSet<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final List<TopicSetting> topicSettings = new ArrayList<>();
  private OptionalInt pipeEventsPerPoll = OptionalInt.empty();
  private boolean enableSubscription;
  private int prefetchMib = 64;
  private int replayMemoryMib = 128;
  private Path spillDir = Paths.get(System.getProperty("java.io.tmpdir"));

  private AgentOptions() {}

  /**
   * Reads comma-separated {@code name=value} pairs; null means none.
   *
   * @throws IllegalArgumentException with a message that names the unknown or bad option
   */
  public static AgentOptions parse(String text) {
    AgentOptions options = new AgentOptions();
    Set<String> given = new HashSet<>();
    String name = "";
    for (String piece : (text == null ? "" : text).split(",", -1)) {
      // In "repairs=-a,-b" the second name belongs to the same option.
      String pair =
          name.equals("repairs") && piece.trim().startsWith("-") ? "repairs=" + piece : piece;
      if (pair.trim().isEmpty()) {
        continue;
      }
      String[] parts = pair.split("=", 2);
      String[] key = parts[0].split("@", 2);
      String value = parts.length == 2 ? parts[1].trim() : "";
      name = key[0].trim().toLowerCase(Locale.ROOT).replace('_', '-');
      if (key.length == 2) {
        String setting = name;
        name += "@" + key[1].trim();
        options.topicSettings.add(
            new TopicSetting(name, setting, glob(name, key[1].trim()), value));
      } else {
        options.set(name, value);
      }
      if (!given.add(name) && !name.equals("exclusive") && !name.equals("repairs")) {
        throw new IllegalArgumentException("option " + name + " is given twice");
      }
    }
    options.expandDiscardAfter();
    if (!options.settings.isEmpty() || !options.topicSettings.isEmpty()) {
      options.checkSettings(given.contains("discard-after"));
    }
    return options;
  }

  private void set(String name, String value) {
    switch (name) {
      case "exclusive":
        exclusive.add(glob(name, value));
        break;
      case "repairs":
        if (!value.startsWith("-")) {
          throw bad(name, value, "a minus and the name of the repair to turn off");
        }
        repairsOff.add(value.substring(1).toLowerCase(Locale.ROOT));
        break;
      case "enable-subscription":
        enableSubscription = flag(name, value);
        break;
      case "pipe-events-per-poll":
        pipeEventsPerPoll = OptionalInt.of(number(name, value, 1));
        break;
      case "prefetch-mb":
        prefetchMib = number(name, value, 1);
        break;
      case "replay-memory-mb":
        replayMemoryMib = number(name, value, 0);
        break;
      case "spill-dir":
        spillDir = folder(name, value);
        break;
      default:
        settings.put(name, value);
    }
  }

  private void expandDiscardAfter() {
    String attempts = settings.remove("discard-after");
    if (attempts != null
        && (settings.put("max-attempts", attempts) != null
            || settings.put("exhausted", "discard") != null)) {
      throw new IllegalArgumentException(
          "option discard-after stands for max-attempts with exhausted=discard;"
              + " give it or those, not both");
    }
  }

  /** Tries the settings on a broker of its own, and keeps each value as the core spells it. */
  private void checkSettings(boolean discardAfter) {
    try {
      Weir.load();
    } catch (RuntimeException | LinkageError e) {
      // No group will open to use them, and the DataNode must still start.
      List<String> ignored = new ArrayList<>(settings.keySet());
      topicSettings.forEach(setting -> ignored.add(setting.option));
      Log.warn(
          "without its native library it ignores the options "
              + Log.quote(String.join(", ", ignored)));
      settings.clear();
      topicSettings.clear();
      return;
    }
    try (Broker<Object> trial = Broker.builder().build()) {
      List<String> names =
          trial.settings().stream()
              .map(Setting::name)
              .filter(name -> !name.equals(CAPACITY))
              .collect(Collectors.toList());
      for (String name : settings.keySet()) {
        if (!names.contains(name)) {
          throw new IllegalArgumentException(
              "unknown option "
                  + Log.quote(name)
                  + "; the options are "
                  + OWN_NAMES
                  + ", "
                  + String.join(", ", names));
        }
        try {
          trial.configure(name, settings.get(name));
        } catch (WeirException e) {
          String option = discardAfter && name.equals("max-attempts") ? "discard-after" : name;
          throw new IllegalArgumentException(
              "option " + option + " is refused: " + e.getMessage(), e);
        }
      }
      trial.settings().forEach(setting -> settings.replace(setting.name(), setting.value()));
      topicSettings.replaceAll(setting -> setting.checkedOn(trial, names));
    }
  }

  private static int number(String name, String value, int least) {
    String wanted = "a whole number from " + least + " to " + Integer.MAX_VALUE;
    int number;
    try {
      number = Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw bad(name, value, wanted);
    }
    if (number < least) {
      throw bad(name, value, wanted);
    }
    return number;
  }

  private static boolean flag(String name, String value) {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw bad(name, value, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private static Path folder(String name, String value) {
    File folder = new File(value);
    if (!folder.isDirectory() || !folder.canWrite()) {
      throw bad(name, value, "a folder that the DataNode can write to");
    }
    return folder.toPath();
  }

  private static Pattern glob(String name, String value) {
    if (value.isEmpty()) {
      throw bad(name, value, "a topic name, in which * and ? are wildcards");
    }
    StringBuilder regex = new StringBuilder();
    value
        .codePoints()
        .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : String.format("\\x{%x}", c))
        .forEach(regex::append);
    return Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  private static IllegalArgumentException bad(String name, String value, String wanted) {
    return new IllegalArgumentException(
        "option " + name + " needs " + wanted + ", not " + Log.quote(value));
  }

  /** Whether each Region of that pipe topic gets one owner. */
  public boolean isExclusive(String topic) {
    return exclusive.stream().anyMatch(glob -> glob.matcher(topic).matches());
  }

  /** The core's settings that were given, by name. */
  public Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }

  /** The settings that were given for a glob that matches the topic. Of two, the later holds. */
  public Map<String, String> settings(String topic) {
    Map<String, String> matching = new LinkedHashMap<>();
    topicSettings.stream()
        .filter(setting -> setting.holdsFor(topic))
        .forEach(setting -> matching.put(setting.name, setting.value));
    return matching;
  }

  /** The lease, cut to what the host's own setting can hold. Empty if none was given. */
  public OptionalInt leaseMs() {
    return asHostsLease(settings.get("lease-ms"));
  }

  /** The same for a lease that was given for a glob that matches the topic. */
  public OptionalInt leaseMs(String topic) {
    return topicSettings.isEmpty()
        ? OptionalInt.empty()
        : asHostsLease(settings(topic).get("lease-ms"));
  }

  private static OptionalInt asHostsLease(String ms) {
    return ms == null
        ? OptionalInt.empty()
        : OptionalInt.of(new BigInteger(ms).min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue());
  }

  /** The names of the repairs that are not wanted. */
  public Set<String> repairsOff() {
    return Collections.unmodifiableSet(repairsOff);
  }

  public boolean enableSubscription() {
    return enableSubscription;
  }

  /** Empty for as many as the poll names pipe topics. */
  public OptionalInt pipeEventsPerPoll() {
    return pipeEventsPerPoll;
  }

  /** The most bytes of events that one pipe topic prepares ahead of its consumers. */
  public long prefetchBytes() {
    return (long) prefetchMib * MIB;
  }

  /** The most heap that the pages kept for replay take, over all topics. */
  public long replayMemoryBytes() {
    return (long) replayMemoryMib * MIB;
  }

  /** Where pages go that do not fit {@link #replayMemoryBytes}. */
  public Path spillDir() {
    return spillDir;
  }
}
