package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** Groups that stop in the middle of a file must not keep another from reading. */
public record HalfReadFile() implements Scenario {
  private static final int DEVICES = 40;

  /** The host's default. */
  private static final int PARSER_SLOTS =
      Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

  @Override
  public String work() {
    return "A group reads while others leave a 40 MB file half read";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String large = bench.database("large");
    for (int device = 0; device < DEVICES; device++) {
      bench.writeUnexpected(large + ".d" + device, 100, 10_000);
    }
    String small = bench.database("small");
    bench.write(small + ".d", 10, Long.BYTES);
    bench.flush();

    String halfRead = bench.topic("large", Mode.LIVE, large + ".**");
    for (int slot = 0; slot < PARSER_SLOTS; slot++) {
      Consumer idler =
          bench.consumer(bench.settings("idler").group(bench.group() + "_" + slot), halfRead);
      long rows = Delivery.rowCount(bench.read(idler));
      findings.expect("a file is half read", rows > 0 && rows < DEVICES * 100, true);
    }

    new Crowd(bench, List.of("reader"), bench.topic("small", Mode.LIVE, small + ".**"));
    bench.awaitRows();
    findings.expectAllRows(bench.ledger());
  }
}
