package io.weir.testbed.scenario.flow;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import java.time.Duration;
import java.util.List;

/** A consumer that commits nothing must not keep its Region for good. */
public record Hoarder() implements Scenario {
  private static final int ROWS = 20_000;

  @Override
  public String work() {
    return "A consumer polls and never commits; lease 20 s, max-in-flight=20";
  }

  @Override
  public Setup setup() {
    return LongResponse.SHORT_TIMES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, 1);
    String topic = bench.topic("capped", Mode.CONSENSUS, bench.root() + ".**");
    Consumer hoarder = bench.consumer("hoarder", topic);
    Consumer peer = bench.consumer("peer", topic);
    Workers.writeBacklog(bench, devices, ROWS);

    long start = System.nanoTime();
    int held = bench.read(hoarder).size();
    while (bench.ledger().missing() > 0
        && Wait.since(start).compareTo(LongResponse.LEASE.multipliedBy(3)) < 0) {
      int events = hoarder.poll(Duration.ofMillis(500)).size();
      held += Wait.since(start).compareTo(LongResponse.LEASE.dividedBy(2)) < 0 ? events : 0;
      bench.accept(peer, peer.poll(Duration.ofMillis(500)));
    }
    findings.expectAtMost("events that it held", held, LongResponse.MOST_IN_FLIGHT);
    findings.note(
        "its peer is done after (ms)",
        bench.ledger().missing() == 0 ? Wait.since(start).toMillis() : null);
    findings.expect(
        "status names it",
        bench.cluster().side() == Side.WEIR
            && WeirCommand.on(bench.node(), "status", "--check", "--group", bench.group())
                .output()
                .contains("consumer hoarder"),
        true);
    findings.expectEachRowOnceInOrder(bench.ledger());
  }
}
