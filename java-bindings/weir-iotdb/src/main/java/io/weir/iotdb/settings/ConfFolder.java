package io.weir.iotdb.settings;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.Properties;

/** The folder of {@code iotdb-system.properties}, found as IoTDB does but without its classes. */
final class ConfFolder {
  private ConfFolder() {}

  static Optional<Path> find(Properties system, ClassLoader classPath) {
    String conf = system.getProperty("IOTDB_CONF");
    String home = system.getProperty("IOTDB_HOME");
    if (conf != null) {
      File named = new File(conf.replaceFirst("^file:", "")).getAbsoluteFile();
      return Optional.of((conf.endsWith(".properties") ? named.getParentFile() : named).toPath());
    } else if (home != null) {
      return Optional.of(new File(home, "conf").getAbsoluteFile().toPath());
    }
    return Optional.ofNullable(classPath.getResource("iotdb-system.properties"))
        .filter(url -> url.getProtocol().equals("file"))
        .map(URL::toString)
        .map(url -> Paths.get(URI.create(url)).getParent());
  }
}
