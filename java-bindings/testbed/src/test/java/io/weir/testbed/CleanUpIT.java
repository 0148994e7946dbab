package io.weir.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.testbed.cluster.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CleanUpIT {
  private static final String FOLDER_PREFIX = "--on ";

  /** SIGTERM takes the same path through a JVM as Ctrl-C, which a background job would ignore. */
  @Test
  void aSignalEndsTheNodesAndRemovesTheirFolder() throws IOException {
    ProcessBuilder command = new ProcessBuilder("./run", "up", "--side", "stock");
    command.environment().put("IOTDB_LIB", System.getProperty("iotdb.lib"));
    Process testbed = command.redirectErrorStream(true).start();
    try {
      String line =
          testbed
              .inputReader(UTF_8)
              .lines()
              .filter(text -> text.startsWith(FOLDER_PREFIX))
              .findFirst()
              .orElseThrow();
      Path folder = Path.of(line.substring(FOLDER_PREFIX.length()));
      List<ProcessHandle> nodes = testbed.children().toList();
      assertEquals(2, nodes.size());
      assertTrue(Files.isDirectory(folder));

      testbed.destroy();
      assertTrue(Wait.until(Duration.ofMinutes(2), () -> !testbed.isAlive()));
      assertEquals(List.of(), nodes.stream().filter(ProcessHandle::isAlive).toList());
      assertFalse(Files.exists(folder));
    } finally {
      testbed.destroy();
    }
  }
}
