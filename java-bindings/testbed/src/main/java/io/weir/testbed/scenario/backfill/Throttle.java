package io.weir.testbed.scenario.backfill;

import com.google.gson.JsonElement;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** A backlog outgrows the WAL's throttle, at which IoTDB fails every database's writes. */
public record Throttle(boolean failingEvent) implements Scenario {
  private static final int THROTTLE = 120 * Bench.MIB;
  private static final int ROW_BYTES = 100 * Bench.KIB;
  private static final int ROWS_PER_STEP = 100;
  private static final int STEPS = 2 * THROTTLE / (ROWS_PER_STEP * ROW_BYTES);

  /** The throttle in place of 200 GiB. Weir derives its bound from it, and has no setting here. */
  static final Setup SETUP = Setup.PLAIN.with("wal_throttle_threshold_in_byte", THROTTLE);

  @Override
  public String work() {
    return "Twice the WAL's throttle is written, while "
        + (failingEvent ? "its events keep failing" : "nobody polls");
  }

  @Override
  public Setup setup() {
    return SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    String device = bench.region("a");
    String bystander = bench.region("b");
    Reader reader = Reader.of(bench, bench.topic("a", Mode.CONSENSUS, device + ".**"));
    bench.write(device, 1, Long.BYTES);
    long failedWrites = 0;
    long mostUsed = 0;
    for (int step = 0; step < STEPS && failedWrites == 0; step++) {
      try {
        bench.write(device, ROWS_PER_STEP, ROW_BYTES);
        bench.writeUnexpected(bystander, 1, Long.BYTES);
      } catch (IllegalStateException refused) {
        failedWrites++;
      }
      if (failingEvent) {
        reader.consumer.nack(reader.consumer.poll(Bench.QUIET.dividedBy(10)));
      }
      mostUsed =
          Math.max(
              mostUsed,
              operator
                  .ofRegion(bench.node(), "retention_used_percent")
                  .map(JsonElement::getAsLong)
                  .orElse(0L));
    }
    findings.expect("writes that failed", failedWrites, 0);
    findings.expectAtLeast("status shows the bound used to (%)", mostUsed, 50);
    findings.expectAtLeast(
        "its lag then",
        operator.ofRegion(bench.node(), "lag").map(JsonElement::getAsLong).orElse(0L),
        STEPS / 2);
    reader.drainFully();
    reader.expectAll(0, findings);
  }
}
