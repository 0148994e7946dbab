package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** What the guide's table says of snapshots, and of seeks in the topics of the pipe broker. */
public record SnapshotAndSeek() implements Scenario {
  private static final int ROWS = 100;

  @Override
  public String work() {
    return "A snapshot of overwritten, late and loaded rows, whose first consumer leaves; seeks";
  }

  @Override
  public Setup setup() {
    return Mirror.HURRIED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Mirror mirror = new Mirror(bench, false);
    mirror.write(ROWS, ROWS);
    bench.flush();
    mirror.write(ROWS, ROWS / 2);
    bench.flush();
    mirror.load(1, ROWS - 1);
    mirror.write(2 * ROWS, ROWS);
    String snapshot = bench.topic("snapshot", Mode.SNAPSHOT, bench.root() + ".**");

    Consumer first = mirror.consumer("first", snapshot);
    findings.expect("a snapshot can be sought", seeks(first, snapshot), false);
    first.commit(bench.read(first));
    first.close();
    Consumer next = mirror.consumer("next", snapshot);
    mirror.drain(next);
    mirror.expectStoredValues(findings);

    mirror.write(3 * ROWS, ROWS);
    bench.flush();
    findings.expect("later rows", Delivery.rowCount(next.poll(Bench.QUIET)), 0);
    String live = mirror.topic("live");
    findings.expect(
        "a live topic can be sought", seeks(mirror.consumer("live", live), live), false);
  }

  private static boolean seeks(Consumer consumer, String topic) {
    try {
      consumer.seekToBeginning(topic);
      return true;
    } catch (IllegalStateException refused) {
      return false;
    }
  }
}
