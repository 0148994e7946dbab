package io.weir.iotdb.settings;

import io.weir.Weir;
import io.weir.iotdb.support.Log;
import java.io.File;
import java.nio.file.Files;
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
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The options after {@code -javaagent:weir-iotdb.jar=}. Any that is not the agent's own is a
 * setting, of the core's table or of {@link AgentSetting}.
 */
public final class AgentOptions {
  private static final String OWN_NAMES =
      "exclusive, discard-after, enable-subscription, pipe-events-per-poll, prefetch-mb,"
          + " replay-memory-mb, spill-dir, repairs, settings";

  /**
   * No option: the host cannot be refused an event, so pipe topics hold back before it makes one.
   */
  private static final String CAPACITY = "queue-capacity";

  private static final String FILE = "weir.properties";
  private static final int MIB = 1 << 20;

  private final List<Glob> exclusive = new ArrayList<>();
  private final Set<String> repairsOff = new LinkedHashSet<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final List<Given> topicSettings = new ArrayList<>();
  private Path settingsFile;
  private LiveSettings live;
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
    return parse(text, ConfFolder.find(System.getProperties(), ClassLoader.getSystemClassLoader()));
  }

  static AgentOptions parse(String text, Optional<Path> confFolder) {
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
      name = Given.spell(key[0]);
      if (key.length == 2) {
        String setting = name;
        name += "@" + key[1].trim();
        options.topicSettings.add(
            new Given(
                setting, null, glob(name, key[1].trim()), value, "option " + Log.quote(name)));
      } else {
        options.set(name, value);
      }
      if (!given.add(name) && !name.equals("exclusive") && !name.equals("repairs")) {
        throw new IllegalArgumentException("option " + name + " is given twice");
      }
    }
    options.expandDiscardAfter();
    options.live = options.checkSettings(given.contains("discard-after"), confFolder);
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
      case "settings":
        if (value.isEmpty()) {
          throw bad(name, value, "the name of a file");
        }
        settingsFile = new File(value).toPath().toAbsolutePath();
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

  /** Keeps each value as the core spells it. */
  private LiveSettings checkSettings(boolean discardAfter, Optional<Path> confFolder) {
    List<Given> given = new ArrayList<>();
    settings.forEach(
        (name, value) -> {
          String option = discardAfter && name.equals("max-attempts") ? "discard-after" : name;
          given.add(new Given(name, null, null, value, "option " + option));
        });
    given.addAll(topicSettings);
    boolean isNamed = settingsFile != null;
    Path file = isNamed ? settingsFile : confFolder.map(conf -> conf.resolve(FILE)).orElse(null);
    if ((given.isEmpty() && file == null) || !hasLibrary(given, file)) {
      return new LiveSettings(Collections.emptyList(), null, isNamed);
    }
    try (TrialBroker trial = new TrialBroker()) {
      given.replaceAll(one -> check(one, trial));
    }
    return new LiveSettings(given, file, isNamed);
  }

  private static boolean hasLibrary(List<Given> given, Path file) {
    try {
      Weir.load();
      return true;
    } catch (RuntimeException | LinkageError e) {
      // No group will open to use them, and the DataNode must still start.
      List<String> ignored = given.stream().map(one -> one.name).collect(Collectors.toList());
      if (file != null && Files.exists(file)) {
        ignored.add("settings");
      }
      if (!ignored.isEmpty()) {
        Log.warn(
            "without its native library it ignores the options "
                + Log.quote(String.join(", ", ignored)));
      }
      return false;
    }
  }

  private static Given check(Given given, TrialBroker trial) {
    List<String> names = trial.names();
    names.remove(CAPACITY);
    if (!names.contains(given.name)) {
      throw new IllegalArgumentException(
          given.topics != null
              ? given.source() + " names no setting that can be given for some topics"
              : "unknown option "
                  + Log.quote(given.name)
                  + "; the options are "
                  + OWN_NAMES
                  + ", "
                  + String.join(", ", names));
    }
    try {
      return trial.check(given);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(given.source() + " is refused: " + e.getMessage(), e);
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

  private static Glob glob(String name, String value) {
    if (value.isEmpty()) {
      throw bad(name, value, "a topic name, in which * and ? are wildcards");
    }
    return new Glob(value);
  }

  private static IllegalArgumentException bad(String name, String value, String wanted) {
    return new IllegalArgumentException(
        "option " + name + " needs " + wanted + ", not " + Log.quote(value));
  }

  /** Whether each Region of that pipe topic gets one owner. */
  public boolean isExclusive(String topic) {
    return exclusive.stream().anyMatch(glob -> glob.matches(topic));
  }

  /** The core's settings that were given. */
  public LiveSettings settings() {
    return live;
  }

  /** The same on nodes that would serve a topic alike. */
  public int fingerprint() {
    return (live.current() + "\n" + exclusive).hashCode() & Integer.MAX_VALUE;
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
