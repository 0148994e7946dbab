package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** Topics that take part of each file, so that the host's entries are tablets. */
public record Filters() implements Scenario {
  @Override
  public String work() {
    return "A topic with a time range, and one with a narrow path";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String timed = bench.region("timed");
    String narrow = bench.region("narrow");
    bench.writeUnexpected(timed, 100, Long.BYTES);
    long start = bench.write(timed, 100, Long.BYTES).get(0).time();
    bench.writeUnexpected(timed, 100, Long.BYTES);
    Runnable writeNarrow =
        () -> {
          bench.write(narrow, 100, Long.BYTES);
          bench.writeUnexpected(narrow + "_other", 100, Long.BYTES);
          bench.flush();
        };
    writeNarrow.run();
    Consumer consumer =
        bench.consumer(
            "reader",
            bench.topic(
                "timed",
                Mode.LIVE,
                bench.root() + ".timed.**",
                "start-time",
                Long.toString(start),
                "end-time",
                Long.toString(start + 99)),
            bench.topic("narrow", Mode.LIVE, narrow + ".**"));
    writeNarrow.run();
    bench.drainFully(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
