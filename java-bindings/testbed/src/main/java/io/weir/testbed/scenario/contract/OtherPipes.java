package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** What one group does must not stop the pipe of another. */
public record OtherPipes() implements Scenario {
  @Override
  public String work() {
    return "A pipe topic is read while another group's consumer comes and goes";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    bench.region("b");
    Consumer reader = bench.consumer("reader", bench.topic("a", Mode.LIVE, bench.root() + ".a.**"));
    String other = bench.topic("b", Mode.LIVE, bench.root() + ".b.**");
    Consumer visitor =
        bench.consumer(bench.settings("visitor").group(bench.group() + "_other"), other);
    visitor.unsubscribe(other);
    visitor.close();
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    bench.drainFully(reader);
    findings.expectEachRowOnce(bench.ledger());
  }
}
