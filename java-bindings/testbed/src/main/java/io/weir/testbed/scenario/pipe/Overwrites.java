package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;

/** A history of overwritten, late and loaded rows, and more of them while it is read. */
public record Overwrites(Kind kind) implements Scenario {
  private static final int FILES = 4;
  private static final int ROWS = 6000;

  /** Enough for each file to take several events. */
  private static final int VALUE_BYTES = 600;

  /** The model and the format of the topic. */
  public enum Kind {
    TREE,
    TABLE,
    TS_FILES
  }

  @Override
  public String work() {
    return "A history with overwritten, late and loaded rows, then live ones: "
        + switch (kind) {
          case TREE -> "tree model";
          case TABLE -> "table model";
          case TS_FILES -> "as TsFiles";
        };
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Mirror mirror = new Mirror(bench, kind == Kind.TABLE);
    mirror.write(start(1), ROWS);
    bench.flush();
    for (int file = 2; file <= FILES; file++) {
      mirror.write(start(file), ROWS, VALUE_BYTES);
      bench.flush();
      mirror.write(start(file) - ROWS / 2, ROWS / 2);
      bench.flush();
    }
    mirror.load(start(2), ROWS / 3);
    mirror.write(start(0), ROWS);
    bench.flush();

    String[] format =
        kind == Kind.TS_FILES ? new String[] {"format", Consumer.TS_FILE_FORMAT} : new String[0];
    // A second topic lets a response have two events.
    String idle = mirror.topic("idle", "start-time", Long.toString(start(2 * FILES)));
    Consumer consumer = mirror.consumer("reader", mirror.topic("all", format), idle);
    mirror.read(consumer);
    for (int file = FILES; file >= 1; file--) {
      mirror.write(start(file), ROWS / 4);
    }
    mirror.load(start(1), ROWS);
    mirror.write(start(FILES + 1), ROWS);
    mirror.drain(consumer);
    mirror.expectStoredValues(findings);
  }

  private static long start(int file) {
    return 1 + (long) file * ROWS;
  }
}
