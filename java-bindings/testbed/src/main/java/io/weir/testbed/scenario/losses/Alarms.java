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
public record Alarms(Bench bench) {
  static final int OK = 0;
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

  /** Nothing is counted as lost, and the check comes to pass. */
  public void expectNone(Findings findings) {
    if (!isStock()) {
      findings.expect("counted as lost", lost(), 0);
      findings.expect(
          "status --check",
          bench.awaitReading(this::verdict, code -> Objects.equals(code, OK)),
          OK);
    }
  }

  /** That many entries never came, and each is counted. */
  void expectLost(long entries, Findings findings) {
    if (entries == 0) {
      expectNone(findings);
      return;
    }
    long lost = Wait.until(bench.patience(), this::lost, count -> count >= entries || isStock());
    findings.expect("counted as lost", lost, entries);
    if (!isStock()) {
      findings.expect("status --check", verdict(), CRITICAL);
      findings.expect("a loss is logged", logged("lost"), true);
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
