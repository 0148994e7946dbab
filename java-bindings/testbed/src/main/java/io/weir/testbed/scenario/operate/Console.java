package io.weir.testbed.scenario.operate;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operator has at hand: the command line, and the settings file of each DataNode. */
final class Console {
  private final Bench bench;

  Console(Bench bench) {
    this.bench = bench;
    bench.atEnd(this::deleteSettings);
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

  /** The check once it says those words, or else when patience ends. */
  WeirCommand awaitCheck(String words) {
    return bench.awaitReading(() -> status("--check"), check -> check.output().contains(words));
  }

  /** Saves the files, and returns whether every node's {@code settings} came to show that text. */
  boolean save(String content, String shown) {
    try {
      for (Node node : bench.cluster().dataNodes()) {
        Files.writeString(node.settingsFile(), content);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bench.cluster().dataNodes().stream()
        .allMatch(
            node -> bench.await(() -> WeirCommand.on(node, "settings").output().contains(shown)));
  }

  /** Saves one setting for this run's group. */
  boolean set(String name, String value, String shown) {
    return save("group." + bench.group() + "." + name + " = " + value, shown);
  }

  void deleteSettings() {
    bench.cluster().dataNodes().forEach(node -> node.settingsFile().toFile().delete());
  }
}
