package io.weir.iotdb.settings;

import io.weir.iotdb.support.Log;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/** The options after {@code -javaagent:weir-iotdb.jar=}. */
public final class AgentOptions {
  private static final String NAMES =
      "exclusive, lease-ms, consumer-timeout-ms, max-attempts, discard-after, enable-subscription,"
          + " pipe-events-per-poll, prefetch-mb, replay-memory-mb, spill-dir, repairs";
  private static final int MIB = 1 << 20;

  private final List<Pattern> exclusive = new ArrayList<>();
  private final Set<String> repairsOff = new LinkedHashSet<>();
  private OptionalInt leaseMs = OptionalInt.empty();
  private OptionalInt consumerTimeoutMs = OptionalInt.empty();
  private OptionalInt maxAttempts = OptionalInt.empty();
  private OptionalInt discardAfter = OptionalInt.empty();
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
      name = parts[0].trim().toLowerCase(Locale.ROOT);
      options.set(name, parts.length == 2 ? parts[1].trim() : "");
      if (!given.add(name) && !name.equals("exclusive") && !name.equals("repairs")) {
        throw new IllegalArgumentException("option " + name + " is given twice");
      }
    }
    if (given.contains("max-attempts") && given.contains("discard-after")) {
      throw new IllegalArgumentException(
          "give option max-attempts, which parks an event, or discard-after, which drops it;"
              + " not both");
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
      case "lease-ms":
        leaseMs = OptionalInt.of(number(name, value, 1));
        break;
      case "consumer-timeout-ms":
        consumerTimeoutMs = OptionalInt.of(number(name, value, 1));
        break;
      case "max-attempts":
        if (!value.equalsIgnoreCase("unlimited")) {
          maxAttempts = OptionalInt.of(number(name, value, 1));
        }
        break;
      case "discard-after":
        discardAfter = OptionalInt.of(number(name, value, 1));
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
        throw new IllegalArgumentException(
            "unknown option " + Log.quote(name) + "; the options are " + NAMES);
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

  /** Empty for the host's own setting. */
  public OptionalInt leaseMs() {
    return leaseMs;
  }

  /** Empty for the host's own setting. */
  public OptionalInt consumerTimeoutMs() {
    return consumerTimeoutMs;
  }

  /** The attempts after which an event is parked or discarded; empty for no limit. */
  public OptionalInt attemptLimit() {
    return discardAfter.isPresent() ? discardAfter : maxAttempts;
  }

  /** Whether an event that reaches {@link #attemptLimit} is discarded and not parked. */
  public boolean discardsExhausted() {
    return discardAfter.isPresent();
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
