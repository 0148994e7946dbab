package io.weir.testbed.scenario.losses;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.util.Objects;
import java.util.stream.Stream;

/** What an operator is told about one run's group, over all DataNodes that are up. */
record Alarms(Bench bench) {
  static final int OK = 0;
  static final int WARNING = 1;
  static final int CRITICAL = 2;
  private static final int NO_SUCH_GROUP = 3;

  /** The entries that are counted as lost. Stock counts none. */
  long lost() {
    return statuses()
        .flatMap(status -> status.group(bench.group()).stream())
        .mapToLong(group -> Objects.requireNonNullElse(group.lost(), 0L))
        .sum();
  }

  /** The worst exit code of {@code status --check} among the nodes that know the group. */
  Integer verdict() {
    return nodes()
        .map(node -> WeirCommand.on(node, "status", "--check", "--group", bench.group()).exitCode())
        .filter(code -> code != NO_SUCH_GROUP)
        .max(Integer::compare)
        .orElse(null);
  }

  boolean logged(String word) {
    return nodes()
        .flatMap(node -> node.log().lines())
        .anyMatch(
            line -> line.contains("Weir") && line.contains(bench.group()) && line.contains(word));
  }

  /** That many entries never came: each is counted, and there is an alarm only if there are any. */
  void expectLost(long entries, Findings findings) {
    expectLost(entries, entries, findings);
  }

  /** The same where the count may be higher. */
  void expectLost(long entries, long atMost, Findings findings) {
    findings.note("entries that never came", entries);
    long lost = Wait.until(bench.patience(), this::lost, count -> count >= entries || isStock());
    if (atMost == entries) {
      findings.expect("counted as lost", lost, entries);
    } else {
      findings.expectAtLeast("counted as lost", lost, entries);
      findings.expectAtMost("counted beyond them", lost - entries, atMost - entries);
    }
    if (!isStock()) {
      findings.expect("status --check", verdict(), entries > 0 ? CRITICAL : OK);
      findings.expect("a loss is logged", logged("lost"), entries > 0);
    }
  }

  Stream<Status> statuses() {
    return nodes().map(Status::of);
  }

  private boolean isStock() {
    return bench.cluster().side() == Side.STOCK;
  }

  private Stream<Node> nodes() {
    return isStock() ? Stream.empty() : bench.cluster().answering().stream();
  }
}
