package io.weir.testbed.scenario.startup;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/**
 * Data Regions replicate by another protocol than IoTConsensus, whose WAL consensus topics read.
 */
public record OtherProtocol(String protocol) implements Scenario {
  private static final String SETTING = "data_region_consensus_protocol_class";

  @Override
  public String work() {
    return "A pipe topic and a consensus topic under " + protocol.replaceAll(".*\\.", "");
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.with(SETTING, "org.apache.iotdb.consensus." + protocol);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    findings.expect("the consensus topic", tryConsensusTopic(bench), "refused at its creation");

    String topic = bench.topic(Mode.LIVE);
    Consumer consumer = bench.consumer("reader", topic);
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    bench.drainFully(consumer);
    findings.expectEachRowOnce(bench.ledger());
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    findings.expect("the pipe topic's lag", bench.awaitLag(topic, 0), 0);
    findings.expect(
        "the log says why",
        bench.node().log().lines().anyMatch(line -> line.contains("Weir: ") && saysWhy(line)),
        true);
    WeirCommand status = WeirCommand.on(bench.node(), "status", "--check");
    findings.expect("status --check says why", saysWhy(status.output()), true);
    findings.expect("status --check, with nothing owed", status.exitCode(), 0);
    WeirCommand check =
        WeirCommand.run(
            "check",
            Host.lib().toString(),
            "--conf=" + bench.node().folder(),
            "--options=" + Cluster.agentOptions(setup()));
    findings.expect("check says why", saysWhy(check.output()), true);
    findings.expect("check", check.exitCode(), 1);
  }

  private boolean saysWhy(String text) {
    return text.contains(SETTING) && text.contains(protocol);
  }

  private static String tryConsensusTopic(Bench bench) {
    String topic;
    try {
      topic = bench.topic("wal", Mode.CONSENSUS, bench.root() + ".**");
    } catch (IllegalStateException refused) {
      return refused.getMessage().contains(SETTING)
          ? "refused at its creation"
          : refused.getMessage();
    }
    return "created as " + topic;
  }
}
