package io.weir;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each {@link Host} loads Weir's classes afresh, as an application server would. */
class NativeLoaderTest {
  private final Properties original = System.getProperties();
  @TempDir Path folder;

  private static final class Host extends URLClassLoader {
    private boolean jarHasLibrary = true;
    private String onSystemPath;

    Host() {
      super(new URL[] {Weir.class.getProtectionDomain().getCodeSource().getLocation()}, null);
    }

    @Override
    public URL findResource(String name) {
      return jarHasLibrary ? super.findResource(name) : null;
    }

    @Override
    protected String findLibrary(String name) {
      return onSystemPath;
    }

    Object abiVersion() throws ReflectiveOperationException {
      return loadClass(Weir.class.getName()).getMethod("abiVersion").invoke(null);
    }

    void assertLoads() throws ReflectiveOperationException {
      assertTrue((int) abiVersion() >= Native.ABI_VERSION);
    }

    void assertRefuses(String cause, String remedy) {
      Throwable error = assertThrows(InvocationTargetException.class, this::abiVersion).getCause();
      assertEquals(LibraryLoadException.class.getName(), error.getClass().getName());
      String message = error.getMessage();
      assertTrue(message.contains(cause) && message.contains(remedy), message);
    }
  }

  @BeforeEach
  void copyProperties() {
    System.setProperties((Properties) original.clone());
  }

  @AfterEach
  void restoreProperties() {
    System.setProperties(original);
  }

  private String libraryFile() throws IOException {
    Path file = folder.resolve("libweir.so");
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    try (InputStream bytes =
        Weir.class.getResourceAsStream("native/linux-" + processor + "/libweir.so")) {
      Files.copy(bytes, file);
    }
    return file.toString();
  }

  @Test
  void twoClassLoadersLoadFromTheJarAndLeaveNoFile() throws Exception {
    System.setProperty("weir.tmpdir", folder.toString());
    try (Host first = new Host();
        Host second = new Host()) {
      first.assertLoads();
      second.assertLoads();
    }
    assertArrayEquals(new String[0], folder.toFile().list());
  }

  @Test
  void twoClassLoadersLoadOneExactPath() throws Exception {
    System.setProperty("weir.library.path", libraryFile());
    try (Host first = new Host();
        Host second = new Host()) {
      first.jarHasLibrary = false;
      second.jarHasLibrary = false;
      first.assertLoads();
      second.assertLoads();
    }
  }

  @Test
  void theSystemPathComesBeforeTheJar() throws Exception {
    System.setProperty("weir.tmpdir", folder.resolve("missing").toString());
    try (Host host = new Host()) {
      host.assertRefuses("missing", "-Dweir.tmpdir=FOLDER");
      host.onSystemPath = libraryFile();
      host.assertLoads();
    }
  }

  @Test
  void anExactPathComesFirstAndHasNoFallback() throws Exception {
    String missing = folder.resolve("missing.so").toString();
    System.setProperty("weir.library.path", missing);
    try (Host host = new Host()) {
      host.onSystemPath = libraryFile();
      host.assertRefuses(missing, "-Dweir.library.path=FILE");
    }
  }

  @Test
  void anUnusableTemporaryFolderIsPassedOver() throws Exception {
    System.setProperty("java.io.tmpdir", folder.resolve("missing").toString());
    System.setProperty("user.home", folder.toString());
    try (Host host = new Host()) {
      host.assertLoads();
    }
  }

  @Test
  void anUnknownPlatformIsNamed() throws Exception {
    System.setProperty("os.arch", "riscv64");
    try (Host host = new Host()) {
      host.assertRefuses("linux-riscv64", "make native");
    }
  }

  @Test
  void aLibraryWithoutTheEntryPointsIsRefusedEachTime() throws Exception {
    Path other = folder.resolve("other.so");
    Files.copy(
        new File(System.getProperty("sun.boot.library.path"), "libverify.so").toPath(), other);
    System.setProperty("weir.library.path", other.toString());
    try (Host host = new Host()) {
      host.assertRefuses("other.so has no JNI entry points", "make native");
      host.assertRefuses("other.so has no JNI entry points", "make native");
    }
  }
}
