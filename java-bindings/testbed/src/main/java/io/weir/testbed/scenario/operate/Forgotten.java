package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** The alarms of a subscription that nobody comes back to. */
public record Forgotten(Mode mode) implements Scenario {
  private static final Duration EXPIRY = Duration.ofSeconds(20);

  @Override
  public String work() {
    return "A " + mode.kind() + " subscription with a backlog nears its expiry, and expires";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    String device = bench.region("a");
    String topic = bench.topic(mode);
    Consumer consumer = bench.consumer("reader", topic);
    console.set("subscription-expiry-ms", EXPIRY.toSeconds() + " seconds", "of the file");
    consumer.close();
    bench.writeUnexpected(device, 10, Long.BYTES);
    bench.flush();

    Wait.sleep(EXPIRY.dividedBy(2));
    WeirCommand near = console.awaitCheck("WARNING");
    findings.expect(
        "the check warns of the expiry",
        near.exitCode() == 1 && near.output().contains("expires in"),
        true);
    long lag = console.view().topics().get(0).lag();
    findings.expectAtLeast("its lag", lag, 1);
    Wait.sleep(EXPIRY.dividedBy(2));
    findings.expect(
        "status --check after it", console.awaitCheck("subscription_dropped").exitCode(), 2);
    findings.expect(
        "entries lost",
        console.view().group(bench.group()).map(Status.Group::lost).orElse(0L),
        lag);
    WeirCommand.on(bench.node(), "acknowledge", "--group", bench.group());
    findings.expect("status --check once it is acknowledged", console.awaitCheck(0), 0);
  }
}
