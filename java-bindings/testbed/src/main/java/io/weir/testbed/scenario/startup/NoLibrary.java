package io.weir.testbed.scenario.startup;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;

/** Without its native library the agent leaves the brokers as they are, and says why. */
public record NoLibrary() implements Scenario {
  private static final String MISSING = "/no/such/file";
  private static final List<String> STAND_ALONE = List.of("switch", "other-pipes");

  @Override
  public String work() {
    return "The agent without its native library";
  }

  @Override
  public Setup setup() {
    return Setups.FAILURES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> options =
        List.of("-Dweir.library.path=" + MISSING, Cluster.MEND_HOST, Cluster.weirAgent(setup()));
    findings.expect("starts", bench.cluster().tryRestart(bench.node(), options), true);
    findings.expect("the log names the file", bench.node().log().contains(MISSING), true);
    findings.expect(
        "parts that are on, but for those that need no library",
        Status.of(bench.node()).host().parts().stream()
            .filter(part -> part.state().equals("on") && !STAND_ALONE.contains(part.name()))
            .map(Status.Part::name)
            .toList(),
        List.of());
    bench.reconnect();
    String device = bench.region("a");
    String topic = bench.topic(Mode.LIVE);
    Consumer consumer = bench.consumer(bench.settings("reader").frame(Bench.MIB), topic);
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());

    long nacks = bench.nacks();
    bench.writeUnexpected(device, 1, 960 * Bench.KIB);
    bench.flush();
    boolean asStock =
        bench.await(() -> !consumer.poll(Duration.ofSeconds(1)).isEmpty() || bench.nacks() > nacks)
            && bench.nacks() > nacks;
    findings.expect("nacks 960 KiB, as stock does", asStock, true);
    consumer.close();
    bench.restart(bench.cluster().side());
  }
}
