package io.weir.iotdb.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the settings file: Java properties in UTF-8, whose keys may begin with a group and a topic.
 */
public final class SettingsFile {
  private static final long LARGEST_BYTES = 1 << 20;
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final Pattern KEY =
      Pattern.compile(
          "(?:group\\.(.+?)\\.)?(?:topic\\.(.+)\\.)?([^.]+)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final String KEYS =
      "a key is NAME, topic.GLOB.NAME, group.GLOB.NAME or group.GLOB.topic.GLOB.NAME";

  private SettingsFile() {}

  /**
   * Reads and checks a file.
   *
   * @throws IllegalArgumentException with the file, the line and the cause
   */
  public static List<Given> load(Path file) {
    return parse(file, read(file));
  }

  static List<String> read(Path file) {
    try {
      if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
        throw bad(file, "is not a regular file");
      } else if (Files.size(file) > LARGEST_BYTES) {
        throw bad(file, "is larger than 1 MiB");
      }
      return Files.readAllLines(file, UTF_8);
    } catch (CharacterCodingException e) {
      throw bad(file, "is not UTF-8; save it in that encoding");
    } catch (NoSuchFileException e) {
      throw bad(file, "does not exist");
    } catch (IOException e) {
      throw bad(file, "cannot be read: " + Log.quote(e.toString()));
    }
  }

  static List<Given> parse(Path file, List<String> lines) {
    List<Given> all = new ArrayList<>();
    try (TrialBroker trial = new TrialBroker()) {
      // An entry at a time, since Properties tells neither lines nor their order.
      for (int first = 0; first < lines.size(); ) {
        int end = endOfEntry(lines, first);
        String text = String.join("\n", lines.subList(first, end)).replace(BYTE_ORDER_MARK, "");
        String line = "line " + (first + 1);
        try {
          entry(text, line + " of the file").map(trial::check).ifPresent(all::add);
        } catch (IOException | IllegalArgumentException e) {
          String hint = text.contains("#") ? " (a comment needs a line of its own)" : "";
          throw bad(file, "is refused at " + line + ": " + e.getMessage() + hint);
        }
        first = end;
      }
    }
    return all;
  }

  /** A line that is no comment goes on after an odd number of backslashes. */
  private static int endOfEntry(List<String> lines, int first) {
    String start = lines.get(first).replace(BYTE_ORDER_MARK, "").trim();
    boolean isComment = start.startsWith("#") || start.startsWith("!");
    int end = first + 1;
    while (!isComment
        && end < lines.size()
        && lines.get(end - 1).replace("\\\\", "").endsWith("\\")) {
      end++;
    }
    return end;
  }

  private static Optional<Given> entry(String text, String source) throws IOException {
    Properties entry = new Properties();
    entry.load(new StringReader(text));
    return entry.stringPropertyNames().stream()
        .findAny()
        .map(key -> given(key, entry.getProperty(key), source));
  }

  private static Given given(String key, String value, String source) {
    Matcher parts = KEY.matcher(key);
    if (!parts.matches() || key.startsWith("[") || parts.group(3).contains("@")) {
      throw new IllegalArgumentException(Log.quote(key) + " is no key; " + KEYS);
    }
    Glob groups = parts.group(1) == null ? null : new Glob(parts.group(1));
    Glob topics = parts.group(2) == null ? null : new Glob(parts.group(2));
    return new Given(Given.spell(parts.group(3)), groups, topics, value.trim(), source);
  }

  private static IllegalArgumentException bad(Path file, String why) {
    return new IllegalArgumentException(
        "the settings file " + Log.quote(file.toString()) + " " + why);
  }
}
