package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.scenario.Bench;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The operator of one run's group, on all DataNodes. Stock has no status, and no settings. */
record Watchman(Bench bench) {
  /** Sets the group's expiry in each node's settings file, until the run ends. */
  void setExpiry(Duration expiry) {
    for (Node node : bench.cluster().dataNodes()) {
      Path file = node.settingsFile();
      bench.atEnd(() -> file.toFile().delete());
      try {
        Files.writeString(
            file, "group.%s.subscription-expiry-ms=%d".formatted(bench.group(), expiry.toMillis()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  long lost() {
    return nodes()
        .flatMap(node -> Status.of(node).group(bench.group()).stream())
        .mapToLong(group -> Objects.requireNonNullElse(group.lost(), 0L))
        .sum();
  }

  /** When each node says that the subscription expires, at the earliest and the latest. */
  List<Span> expiries(Feed feed) {
    return nodes()
        .flatMap(
            node -> {
              long before = System.currentTimeMillis();
              List<Status.Topic> topics = Status.of(node).topics();
              long after = System.currentTimeMillis();
              return topics.stream()
                  .filter(topic -> topic.topic().equals(feed.topic) && topic.expiresInMs() != null)
                  .map(
                      topic -> new Span(before + topic.expiresInMs(), after + topic.expiresInMs()));
            })
        .toList();
  }

  /** A time on the wall clock that is known only so closely. */
  record Span(long earliestMs, long latestMs) {}

  private Stream<Node> nodes() {
    return bench.cluster().side() == Side.STOCK
        ? Stream.empty()
        : bench.cluster().answering().stream();
  }
}
