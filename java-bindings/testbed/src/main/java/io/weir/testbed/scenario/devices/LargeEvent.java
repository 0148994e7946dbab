package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;

/** One write is four times the consumer's frame, and each of its rows fits. */
public record LargeEvent(Setup setup, Load.Shape shape) implements Scenario {
  @Override
  public String work() {
    return "An event of 4 MB, frame 1 MiB: %d x %d rows".formatted(shape.devices(), shape.rows());
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Load load = bench.load(Style.TABLETS, bench.database("a"), shape);
    Workers workers =
        new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.AUTO_COMMIT).withFrame(Bench.MIB);
    workers.subscribe("small");
    load.write(1);
    long start = System.nanoTime();
    workers.start("small", Workers.ROW_TIME);
    workers.noteTimeToFinish(start, findings);
    workers.expectOrderAndNoRepeats(findings);
  }
}
