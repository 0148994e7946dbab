package io.weir.iotdb.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** A release of IoTDB and, if it is a known one, the parts that it needs. */
public final class Release {
  /** Maven writes it into the server's jar, so it outlasts a renaming and a patch. */
  public static final String VERSION_FILE =
      "META-INF/maven/org.apache.iotdb/iotdb-server/pom.properties";

  private static final Pattern BEFORE_CONSENSUS_TOPICS =
      Pattern.compile("1\\..*|2\\.0\\.(\\d|10)(\\D.*)?");

  private final String version;
  private final Set<String> pinned = new TreeSet<>();

  /** The version is null if the jars name none. */
  public Release(String version) {
    this.version = version;
    Properties table = read(Release.class.getResourceAsStream("releases.properties"));
    table.stringPropertyNames().stream()
        .filter(part -> Arrays.asList(table.getProperty(part).split(" +", -1)).contains(version))
        .forEach(pinned::add);
  }

  static Release of(ClassLoader host) {
    InputStream file = host.getResourceAsStream(VERSION_FILE);
    return new Release(file == null ? null : read(file).getProperty("version"));
  }

  private static Properties read(InputStream file) {
    Properties properties = new Properties();
    try (InputStream open = file) {
      properties.load(open);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return properties;
  }

  String version() {
    return version;
  }

  boolean isKnown() {
    return !pinned.isEmpty();
  }

  /** The names of the parts that it needs; none if it is not known. */
  public Set<String> pinnedParts() {
    return pinned;
  }

  /** Why the part must be on, if it must. */
  Optional<String> pin(String part) {
    return Optional.of("IoTDB " + version + " needs it").filter(any -> pinned.contains(part));
  }

  boolean mayHaveConsensusTopics() {
    return version == null || !BEFORE_CONSENSUS_TOPICS.matcher(version).matches();
  }
}
