package io.weir.testbed.scenario.operate;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Setups;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operator of three DataNodes has at hand: the command line, and one settings file. */
final class Console {
  private static final Path FILE = emptyFile();

  static final Setup SETUP = Setups.REPLICATED.withAgentOption("settings=" + FILE);

  private final Bench bench;

  Console(Bench bench) {
    this.bench = bench;
    bench.atEnd(() -> write(""));
  }

  private static Path emptyFile() {
    try {
      Path file = Files.createTempFile("weir", ".properties");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command on this run's group in the whole cluster. */
  WeirCommand status(String... options) {
    String nodes =
        bench.cluster().dataNodes().stream()
            .map(Node::metricsAddress)
            .collect(Collectors.joining(","));
    return WeirCommand.run(
        Stream.concat(
                Stream.of("status", "--group", bench.group(), "--nodes", nodes), Stream.of(options))
            .toArray(String[]::new));
  }

  Status view() {
    return status("--json").json(Status.class);
  }

  /** The exit code of the check once it is the wanted one, or else when patience ends. */
  int awaitCheck(int wanted) {
    return bench.awaitReading(() -> status("--check").exitCode(), code -> code == wanted);
  }

  /** Saves the file, and returns whether every node's {@code settings} came to show that text. */
  boolean save(String content, String shown) {
    write(content);
    return bench.cluster().dataNodes().stream()
        .allMatch(
            node -> bench.await(() -> WeirCommand.on(node, "settings").output().contains(shown)));
  }

  private static void write(String content) {
    try {
      Files.writeString(FILE, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
