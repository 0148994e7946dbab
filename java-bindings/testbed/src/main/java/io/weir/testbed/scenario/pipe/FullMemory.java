package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;

/** Writes go on while nobody polls, until they are more than IoTDB keeps in memory for a pipe. */
public record FullMemory(boolean tables) implements Scenario {
  private static final int ROWS = 20;
  private static final int VALUE_BYTES = 10 * Bench.KIB;
  private static final int WRITES = 90;
  private static final int WRITES_IN_FILE = 40;

  @Override
  public String work() {
    return "Nobody polls until the pipe memory is full; rows are overwritten"
        + (tables ? ": table model" : "");
  }

  @Override
  public Setup setup() {
    return Mirror.HURRIED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Mirror mirror = new Mirror(bench, tables);
    mirror.write(1, ROWS);
    String topic = mirror.topic("all");
    Consumer consumer = mirror.consumer("reader", topic);
    mirror.drain(consumer);

    mirror.write(1, ROWS / 2);
    long next = ROWS + 1;
    for (int write = 1; write <= WRITES; write++, next += ROWS) {
      mirror.write(next, ROWS, VALUE_BYTES);
      if (write % WRITES_IN_FILE == 0) {
        mirror.flushRowsInOrder();
      }
    }
    mirror.write(1 + WRITES_IN_FILE * ROWS, ROWS);
    mirror.load(next - ROWS, ROWS / 2);
    // These pass the rows that wait for their file, if any do.
    for (; mirror.versions.missing() > ROWS * WRITES_IN_FILE && mirror.read(consumer); next += 1) {
      mirror.write(next, 1);
    }
    mirror.write(next, ROWS);
    mirror.drain(consumer);
    mirror.expectStoredValues(findings);
    findings.expect("rows repeated", mirror.versions.repeated(), 0);
  }
}
