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
import java.util.Arrays;

/** What an operator sees while a group is redeployed, and when it is then forgotten. */
public record Redeploy(Mode mode) implements Scenario {
  private static final Duration STALL = Duration.ofSeconds(2);

  @Override
  public String work() {
    return "A " + mode.kind() + " group is redeployed, forgotten, and unsubscribed by an operator";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    String device = bench.region("a");
    String topic = bench.topic(mode);
    String[] unsubscribe = {"unsubscribe", bench.group(), topic, "--yes"};
    Consumer first = bench.consumer("first", topic);
    console.set("stall-timeout-ms", STALL.toSeconds() + "s", "of the file");
    findings.expect(
        "unsubscribe, with a consumer", WeirCommand.on(bench.node(), unsubscribe).exitCode(), 3);

    first.close();
    bench.write(device, 10, Long.BYTES);
    bench.flush();
    Status.Topic waiting =
        bench.awaitReading(
            () -> console.view().topics().stream().findAny().orElse(null),
            seen -> seen != null && seen.status().equals("unattended"));
    findings.expect(
        "the status with no consumer", waiting == null ? null : waiting.status(), "unattended");
    if (waiting == null || waiting.expiresInMs() == null) {
      return;
    }
    findings.expectAtLeast("its lag", waiting.lag(), 1);
    findings.expect("days until it expires", Math.round(waiting.expiresInMs() / 864e5), 7);
    Wait.sleep(STALL);
    findings.expect(
        "status --check past the stall timeout",
        WeirCommand.check(bench.node(), bench.group()).exitCode(),
        0);
    findings.expect(
        "the same with --max-unattended 1s",
        console.status("--check", "--max-unattended", "1s").exitCode(),
        1);
    findings.expect(
        "unsubscribe without --yes",
        WeirCommand.on(bench.node(), Arrays.copyOf(unsubscribe, 3)).exitCode(),
        3);

    Consumer second = bench.consumer("second", topic);
    findings.expect("status --check if the next one does not poll", console.awaitCheck(2), 2);
    bench.drain(second);
    findings.expectEachRowOnce(bench.ledger());
    second.close();
    bench.writeUnexpected(device, 10, Long.BYTES);
    bench.flush();
    findings.expect("unsubscribe", WeirCommand.on(bench.node(), unsubscribe).exitCode(), 0);
    findings.expect(
        "the group then leaves the status, with no loss",
        bench.await(() -> Status.of(bench.node()).group(bench.group()).isEmpty()),
        true);
    findings.expect(
        "IoTDB's subscriptions", bench.sql().query("show subscriptions on " + topic).size(), 0);
  }
}
