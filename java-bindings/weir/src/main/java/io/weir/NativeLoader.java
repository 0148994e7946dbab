package io.weir;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** Loads the native library: from an exact path, the system's library path, or this jar. */
final class NativeLoader {
  private static final String PATH_PROPERTY = "weir.library.path";
  private static volatile boolean loaded;

  private NativeLoader() {}

  static void load() {
    if (!loaded) {
      loadOnce();
    }
  }

  private static synchronized void loadOnce() {
    if (loaded) {
      return;
    }
    try {
      find();
      if (Native.abiVersion() < Native.ABI_VERSION) {
        throw new LibraryLoadException("Weir's native library is older than this jar");
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new LibraryLoadException(
          "cannot load Weir's native library (" + e + "); set -D" + PATH_PROPERTY + "=FILE");
    }
    loaded = true;
  }

  private static void find() throws IOException {
    String exact = System.getProperty(PATH_PROPERTY);
    if (exact != null) {
      System.load(Paths.get(exact).toAbsolutePath().toString());
      return;
    }
    String arch = System.getProperty("os.arch").replace("amd64", "x86_64");
    String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + arch;
    String resource = "native/" + platform + "/" + System.mapLibraryName("weir");
    try (InputStream library = NativeLoader.class.getResourceAsStream(resource)) {
      if (library == null) {
        throw new IOException("the jar has no " + resource);
      }
      Path copy = Files.createTempFile("libweir", null);
      try {
        Files.copy(library, copy, StandardCopyOption.REPLACE_EXISTING);
        System.load(copy.toString());
      } finally {
        Files.delete(copy);
      }
    }
  }
}
