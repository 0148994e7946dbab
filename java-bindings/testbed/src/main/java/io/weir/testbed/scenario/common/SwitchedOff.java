package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The build as it is released: the stock side goes without the launcher's help. */
public record SwitchedOff(Mode mode) implements Scenario {
  private static final Pattern STATUS_CODE = Pattern.compile("\\b\\d{3,4}(?=: )");

  @Override
  public String work() {
    return "Subscription switched off as released; a " + mode.kind() + " topic";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (bench.cluster().side() == Side.STOCK) {
      bench.atEnd(
          () -> {
            if (!bench.cluster().isStopped()) {
              bench.restart(Side.STOCK);
            }
          });
      if (!bench.cluster().tryRestart(bench.node(), List.of())) {
        throw new IllegalStateException("the DataNode did not start");
      }
      bench.reconnect();
    }
    String device = bench.region("a");
    Consumer consumer;
    try {
      consumer = bench.consumer("reader", bench.topic(mode));
    } catch (IllegalStateException refused) {
      Matcher code = STATUS_CODE.matcher(refused.getMessage());
      findings.expect("error code", code.find() ? code.group() : refused.getMessage(), null);
      return;
    }
    findings.note("error code", null);
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
