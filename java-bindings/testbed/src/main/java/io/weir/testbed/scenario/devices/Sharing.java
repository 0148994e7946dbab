package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import io.weir.testbed.scenario.backfill.Operator;
import java.time.Duration;
import java.util.List;

/** Consumers share the devices of one database. Unless told otherwise, four drain a backlog. */
public final class Sharing implements Scenario {
  /** A call has ten rows for each of 100 devices. */
  static final Load.Shape SHAPE = new Load.Shape(100, 10);

  /** When the rows are written. */
  public enum Writes {
    /** Before the consumers poll. */
    BACKLOG,
    /** Before the group subscribes, so that they come by backfill. */
    HISTORY,
    /** Without a pause, while the consumers poll. */
    BURST,
    /** While they poll, at three quarters of what they can do. */
    STEADY
  }

  private final String work;
  private final Setup setup;
  private final int rows;
  private int consumers = 4;
  private int leastWorking = 4;
  private Style style = Style.TABLETS;
  private Load.Shape shape = SHAPE;
  private int devicesInCall = SHAPE.devices();
  private Writes writes = Writes.BACKLOG;
  private Habit habit = Habit.AUTO_COMMIT;
  private Duration rowTime = Workers.ROW_TIME;
  private int slowness = 1;

  public Sharing(String work, Setup setup, int rows) {
    this.work = work;
    this.setup = setup;
    this.rows = rows;
  }

  public Sharing consumers(int count) {
    consumers = count;
    leastWorking = count;
    return this;
  }

  /** Each call has that many rows for each of the next few devices. */
  public Sharing devices(int all, int inCall, int rowsEach) {
    shape = new Load.Shape(all, rowsEach);
    devicesInCall = inCall;
    leastWorking = Math.min(leastWorking, all);
    return this;
  }

  public Sharing by(Style way) {
    style = way;
    return this;
  }

  public Sharing writes(Writes when) {
    writes = when;
    return this;
  }

  public Sharing habit(Habit way) {
    habit = way;
    return this;
  }

  public Sharing rowTime(Duration time) {
    rowTime = time;
    return this;
  }

  /** The first consumer, which is the first to subscribe, takes that many times as long. */
  public Sharing oneSlower(int times) {
    slowness = times;
    return this;
  }

  @Override
  public String work() {
    return work;
  }

  @Override
  public Setup setup() {
    return setup;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    boolean tables = style.isTableModel();
    String database = tables ? bench.tableDatabase("a") : bench.database("a");
    Load load = bench.load(style, database, shape);
    if (writes == Writes.HISTORY) {
      new Operator(bench).startFromBeginning();
      write(load);
    }
    Workers workers =
        tables
            ? new Workers(bench, bench.tableTopic("all", Mode.CONSENSUS, database), habit)
                .ofTables()
            : new Workers(bench, bench.topic(Mode.CONSENSUS), habit);
    List<String> names = Crowd.numbered(consumers);
    names.forEach(workers::subscribe);
    if (writes == Writes.BACKLOG) {
      write(load);
    }
    long start = System.nanoTime();
    for (String name : names) {
      workers.start(name, name.equals(names.get(0)) ? rowTime.multipliedBy(slowness) : rowTime);
    }
    if (writes == Writes.BURST || writes == Writes.STEADY) {
      Wait.sleep(Bench.QUIET);
      start = System.nanoTime();
      write(load);
      findings.note("written after (ms)", Wait.since(start).toMillis());
    }
    workers.noteTimeToFinish(start, findings);
    // With steady writes, three consumers are just enough.
    findings.expectAtLeast(
        "consumers that worked",
        workers.journal().shares().size(),
        writes == Writes.STEADY ? leastWorking - 1 : leastWorking);
    workers.expectOrderAndNoRepeats(findings);
  }

  private void write(Load load) {
    int rowsInCall = devicesInCall * shape.rows();
    Duration callTime = rowTime.multipliedBy(4L * rowsInCall).dividedBy(3L * consumers);
    long start = System.nanoTime();
    for (int call = 0; call < rows / rowsInCall; call++) {
      Duration early = callTime.multipliedBy(call).minus(Wait.since(start));
      if (writes == Writes.STEADY && !early.isNegative()) {
        Wait.sleep(early);
      }
      int first = call * devicesInCall % shape.devices();
      load.writeTo(load.devices().subList(first, first + devicesInCall));
    }
  }
}
