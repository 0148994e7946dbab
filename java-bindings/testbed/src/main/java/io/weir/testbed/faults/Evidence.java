package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Saves what is needed to look into a failure, since a cluster's folder goes with it. */
final class Evidence {
  private Evidence() {}

  static Path keep(Cluster cluster) {
    try {
      Path kept = Files.createTempDirectory("weir-faults-");
      for (Node node :
          Stream.concat(cluster.dataNodes().stream(), Stream.of(cluster.configNode())).toList()) {
        for (File log :
            node.folder().toFile().listFiles((folder, name) -> name.startsWith("log"))) {
          if (log.isFile()) {
            Files.copy(log.toPath(), kept.resolve(node + "-" + log.getName()));
          }
        }
      }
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
