package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** IoTDB cannot store a group's progress for a while, and only warns in its log. */
public record UnstoredProgress() implements Scenario {
  private static final String FOLDER = "data/datanode/system/subscription/consensus_progress";

  @Override
  public String work() {
    return "The folder of the groups' progress is away for a while";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.CONSENSUS));
    Path folder = bench.node().folder().resolve(FOLDER);
    Path away = folder.resolveSibling("away");
    try {
      Files.move(folder, away);
      Files.createFile(folder);
      try {
        commitAndCheck(bench, findings, consumer, device, 2);
      } finally {
        Files.delete(folder);
        Files.move(away, folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    commitAndCheck(bench, findings, consumer, device, 0);
    findings.expectAllRows(bench.ledger());
  }

  private static void commitAndCheck(
      Bench bench, Findings findings, Consumer consumer, String device, int exitCode) {
    bench.write(device, 10, Long.BYTES);
    bench.drain(consumer);
    if (bench.cluster().side() == Side.WEIR) {
      WeirCommand check =
          bench.awaitReading(
              () -> WeirCommand.check(bench.node(), bench.group()),
              run -> run.exitCode() == exitCode);
      String when = exitCode == 0 ? " afterwards" : " meanwhile";
      findings.expect("status --check" + when, check.exitCode(), exitCode);
      findings.expect(
          "it names the progress" + when, check.output().contains("cannot store"), exitCode != 0);
    }
  }
}
