package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A node that returns from a crash replicates its open file again, without the entries' times. */
public record CrashedSender() implements Scenario {
  @Override
  public String work() {
    return "The leader crashes and returns; another node goes on leading";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Commits.oneByOne(bench, consumer, device, 5);
    Node leader = region.awaitLeader();
    bench.writeEntries(device, 20, Long.BYTES);
    leader.kill();
    Node successor = region.awaitLeader();
    bench.cluster().revive();
    bench.reconnect();
    region.awaitReplicated();
    region.moveLeaderTo(successor);
    bench.writeEntries(device, 5, Long.BYTES);
    bench.awaitReconnection(consumer);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    findings.expect("the rows come to an end", bench.await(() -> isSilent(bench, consumer)), true);
    findings.note("rows repeated", bench.ledger().repeated());
  }

  private static boolean isSilent(Bench bench, Consumer consumer) {
    List<Delivery> deliveries = consumer.poll(Bench.QUIET);
    bench.accept(consumer, deliveries);
    return deliveries.isEmpty();
  }
}
