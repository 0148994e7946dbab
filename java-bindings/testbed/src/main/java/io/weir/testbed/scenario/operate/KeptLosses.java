package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Of two losses one is acknowledged, and the node is killed. Its record may then be damaged. */
public record KeptLosses(boolean damaged) implements Scenario {
  @Override
  public String work() {
    return "Two discards, one acknowledged; kill -9"
        + (damaged ? ", a start without the agent, and a damaged record" : "");
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    for (int loss = 0; loss < 2; loss++) {
      WeirCommand.on(bench.node(), "acknowledge", "--group", bench.group());
      bench.writeUnexpected(device, 1, Long.BYTES);
      for (int failure = 0; failure < 3; failure++) {
        consumer.nack(bench.read(consumer));
      }
      WeirCommand.on(bench.node(), "discard", "--group", bench.group(), "--topic", topic, "--yes");
    }
    consumer.unsubscribe(topic);
    consumer.close();
    if (damaged) {
      damage(bench, findings);
    } else {
      bench.restart(Side.WEIR);
      Status.Group group = Status.of(bench.node()).group(bench.group()).orElse(null);
      findings.expect("entries lost, after the restart", group == null ? 0 : group.lost(), 2);
      findings.expect("losses to acknowledge", group == null ? 0 : group.unacknowledgedLosses(), 1);
    }
    findings.expect("status --check", console.awaitCheck(2), 2);
    findings.expect("acknowledge", WeirCommand.on(bench.node(), "acknowledge").exitCode(), 0);
    findings.expect(
        "status --check then", WeirCommand.on(bench.node(), "status", "--check").exitCode(), 0);
  }

  private static void damage(Bench bench, Findings findings) {
    bench.restart(Side.STOCK);
    findings.expect(
        "rows that IoTDB alone finds",
        Writer.readBack(bench.sql(), bench.root() + ".a.d").size(),
        2);
    try (Stream<Path> files = Files.walk(bench.node().folder())) {
      Path record =
          files.filter(file -> file.endsWith("system/weir/losses")).findAny().orElseThrow();
      Files.write(record, new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bench.restart(Side.WEIR);
    findings.expect(
        "the check names the damage",
        WeirCommand.on(bench.node(), "status", "--check").output().contains("was damaged"),
        true);
  }
}
