package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.ArrayList;
import java.util.List;

/** The new leader must not wait for the old one, whose replica has left the Region. */
public record DepartedLeader() implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes, 1 replica; migrate a Region, with the news of its writers late";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP.with(Setups.REPLICAS, 1);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    CaughtUp reader = CaughtUp.of(bench);
    Region region = Region.of(bench.cluster(), reader.device());

    Node source = region.awaitLeader();
    List<Node> others = new ArrayList<>(bench.cluster().dataNodes());
    others.remove(source);
    LateWriters.during(bench, others.get(0), () -> region.migrateFrom(source));

    bench.writeEntries(reader.device(), 5, Long.BYTES);
    bench.drain(reader.consumer());
    findings.expectAllRows(bench.ledger());
  }
}
