package io.weir;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Loads the native library: from an exact path, else this jar, else the system's library path. The
 * system's comes last because it may have been installed for C, and be of another version.
 */
final class NativeLoader {
  static final String NAME = "weir";
  private static final String PATH_PROPERTY = "weir.library.path";
  private static final String FOLDER_PROPERTY = "weir.tmpdir";
  private static final String NAME_A_FILE =
      "set -D" + PATH_PROPERTY + "=FILE to a library that `make native` built for this machine";

  /** The file that was loaded, for messages. One of the wrong version cannot be unloaded. */
  private static String origin;

  private static volatile boolean ready;

  private NativeLoader() {}

  static void load() {
    if (!ready) {
      loadOnce();
    }
  }

  private static synchronized void loadOnce() {
    if (origin == null) {
      try {
        origin = find();
      } catch (RuntimeException e) {
        // By name, because Java 8 lacks the class.
        if (e.getClass().getName().equals("java.lang.IllegalCallerException")) {
          throw failure(
              e, "start Java with --enable-native-access=ALL-UNNAMED, or =io.weir for the module");
        }
        throw e;
      }
    }
    String version;
    try {
      version = Native.version();
    } catch (UnsatisfiedLinkError e) {
      throw failure(origin + " has no JNI entry points of Weir", "remove it, or " + NAME_A_FILE);
    }
    if (!version.equals(Native.VERSION)) {
      throw failure(
          origin + " is version " + version + ", and this jar needs its own, " + Native.VERSION,
          "build both from the same source");
    }
    ready = true;
  }

  private static String find() {
    String exact = System.getProperty(PATH_PROPERTY);
    if (exact != null) {
      loadFile(new File(exact).getAbsoluteFile());
      return exact;
    }
    try {
      return loadFromJar();
    } catch (LibraryLoadException notFromJar) {
      try {
        System.loadLibrary(NAME);
      } catch (UnsatisfiedLinkError notThere) {
        notFromJar.addSuppressed(notThere);
        throw notFromJar;
      }
      return System.mapLibraryName(NAME) + " on java.library.path";
    }
  }

  private static String loadFromJar() {
    String platform = Platform.name();
    String file = "native/" + platform + "/" + System.mapLibraryName(NAME);
    URL bundled = NativeLoader.class.getResource(file);
    if (bundled == null) {
      throw failure("the jar has none for " + platform, NAME_A_FILE);
    }
    loadCopy(bundled);
    return bundled.toString();
  }

  private static void loadFile(File file) {
    try {
      try {
        System.load(file.getPath());
      } catch (UnsatisfiedLinkError e) {
        // A JVM gives each file to one class loader only.
        if (!String.valueOf(e.getMessage()).contains("in another classloader")) {
          throw e;
        }
        loadCopy(file.toURI().toURL());
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      throw failure(e, "remove the setting, or " + NAME_A_FILE);
    }
  }

  /** The temporary folder may be mounted noexec, so others are tried after it. */
  private static void loadCopy(URL library) {
    List<String> properties =
        System.getProperty(FOLDER_PROPERTY) != null
            ? Collections.singletonList(FOLDER_PROPERTY)
            : Arrays.asList("java.io.tmpdir", "user.home", "user.dir");
    List<String> causes = new ArrayList<>();
    for (String property : properties) {
      try {
        LibraryCopy.load(library, Paths.get(System.getProperty(property)));
        return;
      } catch (IOException | UnsatisfiedLinkError e) {
        causes.add("in " + property + ": " + e);
      }
    }
    throw failure(
        String.join("; ", causes),
        "set -D"
            + FOLDER_PROPERTY
            + "=FOLDER to a writable folder that is not mounted noexec, or "
            + NAME_A_FILE);
  }

  private static LibraryLoadException failure(Object cause, String remedy) {
    return new LibraryLoadException("cannot load Weir's native library (" + cause + "); " + remedy);
  }
}
