package io.weir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each {@link Host} loads Weir's classes afresh, as an application server would. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "a loaded DLL cannot be deleted")
class NativeLoaderTest {
  private static final String OTHER = System.mapLibraryName("other");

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

    /** Makes the loader that of a jar of another version, whose name is as long. */
    void expect(String version) throws IOException, URISyntaxException {
      Path file = Paths.get(NativeLoader.class.getResource("NativeLoader.class").toURI());
      String code = new String(Files.readAllBytes(file), ISO_8859_1);
      byte[] changed = code.replace(Native.VERSION, version).getBytes(ISO_8859_1);
      defineClass(NativeLoader.class.getName(), changed, 0, changed.length);
    }

    Object version() throws ReflectiveOperationException {
      return loadClass(Weir.class.getName()).getMethod("version").invoke(null);
    }

    void assertLoads() throws ReflectiveOperationException {
      assertEquals(Native.VERSION, version());
    }

    void assertRefuses(String cause, String remedy) {
      Throwable error = assertThrows(InvocationTargetException.class, this::version).getCause();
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
    String name = System.mapLibraryName("weir");
    Path file = folder.resolve(name);
    try (InputStream bytes =
        Weir.class.getResourceAsStream("native/" + Platform.name() + "/" + name)) {
      Files.copy(bytes, file);
    }
    return file.toString();
  }

  private String anotherLibrary() throws IOException {
    File ofTheJdk =
        new File(System.getProperty("sun.boot.library.path"), System.mapLibraryName("verify"));
    return Files.copy(ofTheJdk.toPath(), folder.resolve(OTHER)).toString();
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
  void theSystemPathServesWhereTheJarCannot() throws Exception {
    System.setProperty("weir.tmpdir", folder.resolve("missing").toString());
    try (Host host = new Host()) {
      host.assertRefuses("missing", "-Dweir.tmpdir=FOLDER");
      host.onSystemPath = libraryFile();
      host.assertLoads();
    }
  }

  @Test
  void theJarComesBeforeTheSystemPath() throws Exception {
    try (Host host = new Host()) {
      host.onSystemPath = anotherLibrary();
      host.assertLoads();
    }
  }

  @Test
  void aJarOfAnotherBuildOfTheSameReleaseIsRefusedEachTime() throws Exception {
    String other = Native.VERSION.replaceAll("\\+.*", "+00000000");
    try (Host host = new Host()) {
      host.expect(other);
      String cause = "is version " + Native.VERSION + ", and this jar needs its own, " + other;
      host.assertRefuses(cause, "same source");
      host.assertRefuses(cause, "same source");
    }
  }

  @Test
  void anExactPathComesFirstAndHasNoFallback() throws Exception {
    String missing = folder.resolve(System.mapLibraryName("missing")).toString();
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
      host.assertRefuses("-riscv64", "make native");
    }
  }

  @Test
  void aLibraryWithoutTheEntryPointsIsRefusedEachTime() throws Exception {
    System.setProperty("weir.library.path", anotherLibrary());
    try (Host host = new Host()) {
      host.assertRefuses(OTHER + " has no JNI entry points", "make native");
      host.assertRefuses(OTHER + " has no JNI entry points", "make native");
    }
  }
}
