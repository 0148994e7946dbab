package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Signal;
import io.weir.testbed.cluster.WeirCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Saves what is needed to look into a failure, since a cluster's folder goes with it. */
final class Evidence {
  private Evidence() {}

  /** Returns a new folder with each node's logs and data as they are now, and with that report. */
  static Path keep(Cluster cluster, List<String> report) {
    try {
      Path kept = Files.createTempDirectory("weir-faults-");
      Files.write(kept.resolve("report"), report);
      // Each then prints its threads to its log.
      cluster.answering().forEach(node -> Signal.QUIT.send(node.pid()));
      // Hard links cost no time. A file that a running node deletes meanwhile is left out.
      new ProcessBuilder("cp", "-al", cluster.folder() + "/.", kept.toString())
          .redirectError(kept.resolve("not-copied").toFile())
          .start()
          .onExit()
          .join();
      if (cluster.side() == Side.WEIR) {
        for (Node node : cluster.answering()) {
          Files.writeString(
              kept.resolve(node + "-status"), WeirCommand.on(node, "status").output());
        }
      }
      return kept;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
