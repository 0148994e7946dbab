package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.File;
import java.util.UUID;

/** The folder for pages takes none for a while, as when its disk is full. */
public record NoSpillDir() implements Scenario {
  private static final File FOLDER =
      new File(System.getProperty("java.io.tmpdir"), "weir-spill-" + UUID.randomUUID());

  @Override
  public String work() {
    return "spill-dir takes no pages for a while";
  }

  @Override
  public Setup setup() {
    FOLDER.mkdir();
    FOLDER.deleteOnExit();
    return Setup.PLAIN.withAgentOption("replay-memory-mb=0,spill-dir=" + FOLDER);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.LIVE));
    FOLDER.delete();
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    if (bench.cluster().side() == Side.WEIR) {
      WeirCommand check =
          bench.awaitReading(
              () -> {
                bench.accept(consumer, consumer.poll(Bench.QUIET));
                return WeirCommand.check(bench.node(), bench.group());
              },
              run -> run.exitCode() != 0);
      String words = "cannot be written to spill-dir \"" + FOLDER;
      findings.expect("status --check", check.exitCode(), 2);
      findings.expect("it names the folder", check.output().contains(words), true);
      findings.expect("the log names the folder", bench.node().log().contains(words), true);
      findings.expect(
          "it blames the reading", bench.node().log().contains("could not read"), false);
    }
    FOLDER.mkdir();
    bench.drainFully(consumer);
    findings.expectEachRowOnce(bench.ledger());
    if (bench.cluster().side() == Side.WEIR) {
      findings.expect(
          "status --check afterwards",
          WeirCommand.check(bench.node(), bench.group()).exitCode(),
          0);
    }
  }
}
