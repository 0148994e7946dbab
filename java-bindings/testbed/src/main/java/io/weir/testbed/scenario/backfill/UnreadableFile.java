package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What a damaged TsFile has cannot come. That is an alarm, and holds nothing else up. */
public record UnreadableFile() implements Scenario {
  private static final int CRITICAL = 2;

  @Override
  public String work() {
    return "start-from=beginning, and one of two TsFiles is damaged";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    operator.startFromBeginning();
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    List<Row> gone = bench.write(device, 100, Long.BYTES);
    bench.flush();
    Path file = bench.node().tsFiles(region.database(), region.id()).get(0);
    bench.write(device, 100, Long.BYTES);
    try {
      Files.write(file, new byte[(int) Files.size(file)]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    bench.write(device, 10, Long.BYTES);
    reader.drainUntil(gone.size());
    findings.expect(
        "just its rows are missing", bench.ledger().missingRows().equals(Set.copyOf(gone)), true);
    if (operator.hasWeir()) {
      WeirCommand check = WeirCommand.check(bench.node(), bench.group());
      findings.expect("status --check", check.exitCode(), CRITICAL);
      findings.expect(
          "the log names the file",
          bench.node().log().contains("passes over rows of \"" + file),
          true);
      WeirCommand.on(bench.node(), "acknowledge");
    }
  }
}
