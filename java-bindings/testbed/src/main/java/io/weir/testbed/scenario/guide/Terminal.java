package io.weir.testbed.scenario.guide;

import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The guide's consumer, started by the guide's command with this cluster's jars and port. */
final class Terminal {
  private static final String COMMAND =
      "java -cp '.:/opt/iotdb/lib/*' Readings.java 127.0.0.1:6667 ";

  /** Java compiles the program at each start. */
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final Bench bench;
  private final Path output;
  private final Process process;

  /** Returns once the consumer has subscribed. */
  Terminal(Bench bench, Path folder, String command) {
    if (!command.startsWith(COMMAND)) {
      throw new IllegalStateException("this does not start the consumer: " + command);
    }
    this.bench = bench;
    ProcessBuilder builder =
        new ProcessBuilder(
            Host.java(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            ".:" + Host.lib() + "/*",
            "Readings.java",
            "127.0.0.1:" + bench.node().clientPort());
    builder.command().addAll(List.of(command.substring(COMMAND.length()).split(" ", -1)));
    try {
      output = Files.createTempFile(bench.cluster().folder(), "terminal", ".txt");
      process =
          builder
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bench.atEnd(this::interrupt);
    Wait.until(START_LIMIT, () -> lines().contains("subscribed") || !process.isAlive());
    if (!lines().contains("subscribed")) {
      throw new IllegalStateException("the consumer did not subscribe: " + lines());
    }
  }

  private List<String> lines() {
    try {
      return Files.readAllLines(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows that it has printed. */
  List<String> rows() {
    return lines().stream().filter(line -> line.startsWith("root.")).toList();
  }

  /** The same, once there are that many. */
  List<String> awaitRows(int count) {
    return bench.awaitReading(this::rows, rows -> rows.size() >= count);
  }

  /** As Ctrl-C does. */
  void interrupt() {
    process.destroy();
    if (!bench.await(() -> !process.isAlive())) {
      process.destroyForcibly();
    }
  }
}
