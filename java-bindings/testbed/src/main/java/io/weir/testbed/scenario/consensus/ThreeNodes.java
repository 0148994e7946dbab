package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.backfill.Operator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each DataNode decides alone, and the cluster as a whole must still be fair. */
public record ThreeNodes(boolean killOne) implements Scenario {
  private static final int COUNT = Setups.CLUSTER_REGIONS;
  private static final Duration LEADER_LIMIT = Duration.ofMinutes(3);

  @Override
  public String work() {
    return killOne
        ? "Kill one of those DataNodes during writes"
        : "3 DataNodes, 3 replicas, 12 Regions, 12 consumers";
  }

  @Override
  public Setup setup() {
    return Setups.THREE_NODES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Operator(bench).keepRegionsWhole();
    Fleet fleet = new Fleet(bench, "fleet", COUNT);
    awaitLeaders(bench, List.of(4L, 4L, 4L));
    // Names in no order of joining, and of no common pattern.
    Random random = new Random(COUNT);
    List<String> names =
        Stream.generate(() -> "c" + Integer.toString(random.nextInt(1 << 30), 36))
            .limit(COUNT)
            .toList();
    Crowd crowd = new Crowd(bench, names, bench.topic(Mode.CONSENSUS));
    if (killOne) {
      Node victim = bench.cluster().dataNodes().get(2);
      fleet.measureOwners();
      findings.note("writes refused", writeThroughKill(bench, fleet, victim));
      awaitLeaders(bench, List.of(6L, 6L));
      bench.awaitRows();
      // Replication is asynchronous, so the dead leader's last writes are on no other node.
      long stored =
          bench.ledger().missingRows().stream().filter(row -> isStored(bench, row)).count();
      findings.expect("rows missed that IoTDB still holds", stored, 0);
      findings.note("rows that died with the node", bench.ledger().missing() - stored);
      bench.ledger().writeOffMissing();
      findings.expectAtMost("a survivor's RPC buffers (MiB)", rpcBufferMib(bench), 4);
    }
    Map<String, Set<String>> owners = fleet.measureOwners();
    findings.expect("idle consumers", crowd.idle(), 0);
    findings.expect("most Regions for one", Fleet.mostRegions(owners), 1);
    findings.expectAllRows(bench.ledger());
    findings.note("rows repeated", bench.ledger().repeated());
  }

  private static int writeThroughKill(Bench bench, Fleet fleet, Node victim) {
    int refused = 0;
    for (int round = 0; round < 4; round++) {
      for (String device : fleet.devices()) {
        try {
          bench.write(device, 10, Long.BYTES);
        } catch (IllegalStateException e) {
          refused++;
        }
      }
      if (round == 1) {
        victim.kill();
      }
    }
    return refused;
  }

  /** Tries to reach the dead node must not use the quota up. */
  private static long rpcBufferMib(Bench bench) {
    String used = "auto_resizing_buffer_used_memory";
    return Readings.metric(bench.node(), "thrift_rpc_memory_usage", used).get(0) / Bench.MIB;
  }

  private static boolean isStored(Bench bench, Row row) {
    return !bench
        .sql()
        .query("select v from " + row.device() + " where time = " + row.time())
        .isEmpty();
  }

  private static void awaitLeaders(Bench bench, List<Long> perNode) {
    Supplier<List<Long>> leaders =
        () ->
            List.copyOf(
                bench.sql().query("show data regions").stream()
                    .filter(row -> row.get("Database").startsWith(bench.root()))
                    .filter(row -> row.get("Role").equals("Leader"))
                    .filter(row -> row.get("Status").equals("Running"))
                    .collect(
                        Collectors.groupingBy(row -> row.get("DataNodeId"), Collectors.counting()))
                    .values());
    if (!Wait.until(LEADER_LIMIT, leaders, perNode::equals).equals(perNode)) {
      throw new IllegalStateException("IoTDB left its leaders at " + leaders.get());
    }
    // The DataNodes hear of it after the ConfigNode has decided.
    Wait.sleep(Bench.QUIET);
  }
}
