package io.weir.testbed.scenario.operate;

import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** A subscription from before the agent has names too long for the files that IoTDB makes. */
public record OldLongGroup() implements Scenario {
  private static final String GROUP = "g".repeat(240);

  @Override
  public String work() {
    return "The agent is added to a node whose groups have names of 240 bytes";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    bench.restart(Side.STOCK);
    String device = bench.region("a");
    for (Mode mode : new Mode[] {Mode.CONSENSUS, Mode.LIVE}) {
      bench.consumer(
          bench.settings("first").group(GROUP + mode.kind()),
          bench.topic(mode.kind(), mode, device + ".**"));
    }
    bench.restart(Side.WEIR);
    bench.write(device, 10, Long.BYTES);
    bench.flush();
    for (Mode mode : new Mode[] {Mode.CONSENSUS, Mode.LIVE}) {
      WeirCommand check =
          bench.awaitReading(
              () -> WeirCommand.check(bench.node(), GROUP + mode.kind()),
              run -> run.exitCode() == 2);
      findings.expect(mode.kind() + ": status --check", check.exitCode(), 2);
      findings.expect(
          mode.kind() + ": it names the cause",
          check.output().contains(mode == Mode.CONSENSUS ? "File name too long" : "shorter name"),
          true);
    }
  }
}
