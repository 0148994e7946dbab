package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Findings;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The losses that Weir has counted. Each is a failure: the rows are all in the database. */
final class LossCounts {
  private static final Pattern LOGGED = Pattern.compile("Weir: .* lost .* entr");

  private final Cluster cluster;
  private final Set<String> logged = new HashSet<>();
  private long counted;

  LossCounts(Cluster cluster) {
    this.cluster = cluster;
  }

  /** What is new. The logs have the losses of nodes that have gone since. */
  Optional<Problem> check() {
    if (cluster.side() == Side.STOCK) {
      return Optional.empty();
    }
    long before = counted;
    counted =
        Math.max(
            counted,
            cluster.answering().stream()
                .flatMap(node -> Wait.retrying(() -> Status.of(node)).groups().stream())
                .mapToLong(group -> Objects.requireNonNullElse(group.lost(), 0L))
                .sum());
    // A log gets another name when its node starts again.
    List<String> lines =
        Logs.find(cluster, LOGGED).stream()
            .filter(line -> logged.add(line.substring(line.indexOf(' '))))
            .toList();
    return counted == before && lines.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Problem(
                Problem.Kind.DELIVERY,
                "Weir has counted losses: status has %d entries, and the logs %d new lines"
                    .formatted(counted, lines.size()),
                List.of(),
                lines));
  }

  void report(Findings findings) {
    findings.expect("entries that status counts as lost", counted, 0);
    findings.expect("losses in Weir's logs", logged.size(), 0);
  }
}
