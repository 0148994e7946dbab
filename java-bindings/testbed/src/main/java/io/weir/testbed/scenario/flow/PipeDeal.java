package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;
import java.util.Objects;

/** Balanced on each node alone, all three Regions would go to one consumer. */
public record PipeDeal() implements Scenario {
  private static final int COUNT = 3;

  @Override
  public String work() {
    return "An exclusive pipe topic of 3 Regions on 3 DataNodes, 3 consumers";
  }

  @Override
  public Setup setup() {
    return DeadHolder.EXCLUSIVE.withDataNodes(COUNT).with(Setups.REGIONS, COUNT);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Fleet fleet = new Fleet(bench, "fleet", COUNT);
    String topic = bench.topic(Mode.LIVE);
    new Crowd(bench, Crowd.numbered(COUNT), topic);
    fleet.writeRound();
    bench.await(
        () -> {
          bench.flush();
          return Wait.until(Bench.QUIET, () -> bench.ledger().missing() == 0);
        });
    if (bench.cluster().side() == Side.WEIR) {
      List<Integer> wanted = List.of(1, 1, 1);
      findings.expect(
          "Regions on each node",
          bench.awaitReading(
              () -> owners(bench, topic).stream().map(List::size).toList(), wanted::equals),
          wanted);
      findings.expect(
          "consumers that own one",
          bench.awaitReading(
              () -> owners(bench, topic).stream().flatMap(List::stream).distinct().count(),
              count -> count == COUNT),
          COUNT);
    }
    findings.expectAllRows(bench.ledger());
  }

  private static List<List<String>> owners(Bench bench, String topic) {
    return bench.cluster().dataNodes().stream()
        .map(
            node ->
                Status.of(node).queues(topic).stream()
                    .map(Status.Queue::owner)
                    .filter(Objects::nonNull)
                    .toList())
        .toList();
  }
}
