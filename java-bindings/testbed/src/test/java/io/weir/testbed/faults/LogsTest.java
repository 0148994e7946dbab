package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsTest {
  @Test
  void aFrequentKindOfLineHidesNoOther(@TempDir Path folder) throws IOException {
    Path node = Files.createDirectory(folder.resolve("datanode1"));
    Path earlier =
        Files.write(
            node.resolve("log-until-1"),
            List.of("10:00:00.1 closed", "10:00:00.2 closed", "10:00:01.0 error", "bad cast"));
    Path present = Files.write(node.resolve("log"), List.of("10:05:00.0 closed"));

    assertEquals(
        List.of(
            "datanode1/log-until-1: 10:00:00.1 closed",
            "datanode1/log-until-1: 10:00:01.0 bad cast",
            "datanode1/log: 10:05:00.0 closed"),
        Logs.firstOfEach(
            Stream.of(earlier.toFile(), present.toFile()),
            List.of(Pattern.compile("closed"), Pattern.compile("cast"))));
  }
}
