package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.StuckEvent;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Four push consumers that take no time, and fail on one row of one device. The ledger expects that
 * device's rows only once they are {@linkplain #release released}.
 */
final class SickDevice {
  private static final int NUMBER = 42;
  private static final long BAD_TIME = 5;

  private final Bench bench;
  private final Load load;
  private final String name;
  private final String topic;
  private final Workers workers;
  private final AtomicInteger failures = new AtomicInteger();
  private volatile boolean cured;

  SickDevice(Bench bench) {
    this.bench = bench;
    String database = bench.database("a");
    load = new Load(bench.cluster(), Style.TABLETS, database, Sharing.SHAPE, this::expectOthers);
    bench.atEnd(load::close);
    name = load.devices().get(NUMBER);
    topic = bench.topic(Mode.CONSENSUS);
    workers = new Workers(bench, topic, Habit.COMMIT_EACH);
    Crowd.numbered(4).forEach(consumer -> workers.listen(consumer, Duration.ZERO, this::fails));
  }

  private void expectOthers(Load.Call call) {
    bench.ledger().expect(call.rows().stream().filter(row -> !row.device().equals(name)).toList());
  }

  private boolean fails(Row row) {
    boolean fails = !cured && isBad(row);
    if (fails) {
      failures.incrementAndGet();
    }
    return fails;
  }

  private boolean isBad(Row row) {
    return row.time() == BAD_TIME && row.device().equals(name);
  }

  Workers workers() {
    return workers;
  }

  int failures() {
    return failures.get();
  }

  /** Writes that many calls of 1,000 rows, and waits for those of the other devices. */
  void write(int calls) {
    load.write(calls);
    bench.awaitRows();
  }

  /** Whether a command's output names this device, and not just one whose name begins so. */
  boolean isNamedBy(WeirCommand command) {
    return Pattern.compile(Pattern.quote(name) + "\\b").matcher(command.output()).find();
  }

  /** The command lists a device that is still being tried too. */
  boolean isParked() {
    return StuckEvent.listedBy(command("parked", "--json")).stream()
        .anyMatch(event -> name.equals(event.device()) && event.state().equals("parked"));
  }

  /** Runs a command of the operator's on this group and topic. */
  WeirCommand command(String... words) {
    return WeirCommand.on(
        bench.node(),
        Stream.concat(Stream.of(words), Stream.of("--group", bench.group(), "--topic", topic))
            .toArray(String[]::new));
  }

  /** The listeners stop failing. */
  void cure() {
    cured = true;
  }

  /** Its rows are expected from now on, and the bad one too if it is cured. */
  void release() {
    bench
        .ledger()
        .expect(
            load.acknowledged().stream()
                .filter(row -> row.device().equals(name) && (cured || !isBad(row)))
                .toList());
  }
}
