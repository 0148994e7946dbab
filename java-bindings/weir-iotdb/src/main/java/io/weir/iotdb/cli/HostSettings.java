package io.weir.iotdb.cli;

import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.support.Log;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Properties;

/** IoTDB's {@code iotdb-system.properties}. */
final class HostSettings {
  private static final String FILE = "iotdb-system.properties";

  private final Properties settings = new Properties();

  /** A folder that is given must have the file. The one beside the lib folder need not. */
  HostSettings(File givenFolder, File lib) {
    File beside = new File(lib.getAbsoluteFile(), "../conf");
    File file = new File(givenFolder == null ? beside : givenFolder, FILE);
    if (givenFolder != null || file.exists()) {
      try (InputStream text = new FileInputStream(file)) {
        settings.load(text);
      } catch (IOException | IllegalArgumentException e) {
        throw new RefusedException(
            "Cannot read " + Log.quote(file.getPath()) + ": " + Log.quote(e.toString()));
      }
    }
  }

  Optional<String> get(String name) {
    return Optional.ofNullable(settings.getProperty(name)).map(String::trim);
  }
}
