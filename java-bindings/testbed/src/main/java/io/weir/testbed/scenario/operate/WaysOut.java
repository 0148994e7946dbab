package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.Arrays;
import java.util.stream.Stream;

/** A consumer hangs, an event fails and another is too large. No node is restarted. */
public record WaysOut() implements Scenario {
  @Override
  public String work() {
    return "3 DataNodes: release a hung consumer, discard two events, acknowledge";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Node leader = Region.of(bench.cluster(), device).awaitLeader();
    Consumer hung = bench.consumer("hung", topic);
    bench.write(device, 10, Long.BYTES);
    findings.expect("rows that the hung one holds", Delivery.rowCount(bench.read(hung)), 10);
    Consumer peer = bench.consumer(bench.settings("peer").frame(Bench.MIB), topic);
    findings.expect(
        "rows that its peer gets meanwhile", Delivery.rowCount(peer.poll(Bench.QUIET)), 0);
    findings.expect(
        "release", WeirCommand.on(leader, "release", bench.group(), "hung").exitCode(), 0);
    bench.drain(peer);
    findings.expect("rows missing after it", bench.ledger().missing(), 0);

    String[] discard = {
      "discard", "--group", bench.group(), "--topic", topic, "--device", device, "--yes"
    };
    bench.writeUnexpected(device, 1, Long.BYTES);
    peer.nack(bench.read(peer));
    peer.nack(bench.read(peer));
    findings.expect(
        "discard without --yes", WeirCommand.on(leader, Arrays.copyOf(discard, 7)).exitCode(), 3);
    findings.expect("discard of a failing event", WeirCommand.on(leader, discard).exitCode(), 0);
    bench.writeUnexpected(device, 1, 2 * Bench.MIB);
    peer.poll(Bench.QUIET.multipliedBy(2));
    bench.write(device, 10, Long.BYTES);
    findings.expect("discard of a blocked event", WeirCommand.on(leader, discard).exitCode(), 0);
    bench.drainFully(peer);
    findings.expectEachRowOnce(bench.ledger());

    findings.expect("status --check", console.awaitCheck(2), 2);
    findings.expect("acknowledge", WeirCommand.on(leader, "acknowledge").exitCode(), 0);
    findings.expect("status --check then", console.awaitCheck(0), 0);
    findings.expect("entries still counted as lost", console.view().groups().get(0).lost(), 2);
    findings.expect(
        "commands in the log",
        Stream.of("release", "discard", "acknowledge")
            .filter(command -> leader.log().contains("an operator ran `" + command))
            .count(),
        3);
  }
}
