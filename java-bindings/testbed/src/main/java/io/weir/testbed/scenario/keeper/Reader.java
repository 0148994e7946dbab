package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Signal;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.ClientJvm;
import java.time.Duration;
import java.util.List;

/** A consumer in a JVM of its own. It subscribes once, and its rows go into the ledger. */
final class Reader {
  static final String NAME = "reader";

  /** What {@code show subscriptions} says while it is subscribed. */
  static final String LISTED = "[" + NAME + "]";

  private static final String ROW = "row ";
  private static final String READY = "ready";

  private final Process process;
  private volatile boolean ready;

  /** Returns when it has read and committed one entry of each topic. */
  Reader(Feeds feeds) {
    Bench bench = feeds.bench();
    process = ClientJvm.start(bench, Reader.class, NAME, List.of(feeds.topics()));
    bench.atEnd(this::end);
    new Thread(() -> process.inputReader().lines().forEach(line -> take(bench, line))).start();
    if (!Wait.until(Duration.ofMinutes(2), () -> ready)) {
      throw new IllegalStateException("the reader did not subscribe");
    }
    feeds.write();
    bench.awaitRows();
  }

  private void take(Bench bench, String line) {
    if (line.equals(READY)) {
      ready = true;
    } else if (line.startsWith(ROW)) {
      String[] words = line.split(" ", -1);
      Row row = new Row(words[1], Long.parseLong(words[2]), Integer.parseInt(words[3]));
      bench.ledger().receive(NAME, "", List.of(row));
    }
  }

  void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  void freezeDuring(Runnable meanwhile) {
    Signal.STOP.send(process.pid());
    try {
      meanwhile.run();
    } finally {
      Signal.CONT.send(process.pid());
    }
  }

  private void end() {
    process.toHandle().destroy();
    process.onExit().join();
  }

  /** It prints only what it has committed, so that a signal after that repeats nothing. */
  public static void main(String[] arguments) {
    ClientJvm.Brief brief = ClientJvm.begin(arguments);
    Consumer consumer = Consumer.pull(brief.settings().attentive());
    consumer.subscribe(brief.topics().toArray(String[]::new));
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> consumer.closeBetweenRequests(Bench.QUIET)));
    System.out.println(READY);
    while (true) {
      try {
        List<Delivery> events = consumer.poll(Bench.QUIET);
        consumer.commit(events);
        events.stream()
            .flatMap(event -> event.rows().stream())
            .forEach(
                row ->
                    System.out.println(
                        ROW + row.device() + " " + row.time() + " " + row.checksum()));
      } catch (IllegalStateException e) {
        System.out.println(e);
      }
      // A client that believes it has no topic returns from each poll at once.
      Wait.sleep(Duration.ofMillis(50));
    }
  }
}
