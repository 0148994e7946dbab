package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code check} on the jars of 2.0.12, whole and not. */
class CheckTest {
  private static final String SWITCH = "enable-subscription=true";

  @TempDir Path home;
  private Path lib;

  @BeforeEach
  void linkJars() throws IOException {
    lib = Files.createDirectory(home.resolve("lib"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Paths.get(entry);
      if (entry.endsWith(".jar") && !Files.exists(lib.resolve(jar.getFileName()))) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
      }
    }
  }

  @Test
  void aHostThatFitsExitsWith0() {
    Run run = new Run(home, "check", lib.toString(), "--json", "--options", SWITCH);
    assertEquals("2.0.12", run.json().get("release").getAsString());
    assertEquals(Arrays.asList("switch", "pipe"), run.column("parts", "name").subList(0, 2));
    assertEquals(Arrays.asList("on", "on"), run.column("parts", "state").subList(0, 2));
  }

  @Test
  void aHostThatLacksAJarExitsWith1AndNamesWhatIsMissing() throws IOException {
    Files.delete(lib.resolve("node-commons-2.0.12.jar"));
    Run run = new Run(home, "check", lib.toString(), "--options", SWITCH);
    assertEquals(1, run.exitCode, run.err);
    assertTrue(run.out.contains("not active"), run.out);
    assertTrue(run.out.contains("SubscriptionConfig is missing"), run.out);
    assertTrue(run.out.contains("EnrichedEvent is missing"), run.out);
  }

  @Test
  void whatIsNoLibFolderIsRefused() throws IOException {
    new Run(home, "check", home.toString()).assertRefused("Try \"" + lib);
    new Run(home, "check", home.resolve("absent").toString()).assertRefused("no folder");
    new Run(home, "check").assertRefused("LIB_FOLDER");
    new Run(home, "check", lib.toString(), "--options", "repairs=-x").assertRefused("no repair");
    Files.write(home.resolve("iotdb-server-2.0.12.jar"), new byte[] {1});
    new Run(home, "check", home.toString()).assertRefused("no readable jar");
  }

  @Test
  void aConfFolderThatIsGivenMustHaveTheSettings() {
    new Run(home, "check", lib.toString(), "--conf", home.toString())
        .assertRefused("iotdb-system.properties");
  }
}
