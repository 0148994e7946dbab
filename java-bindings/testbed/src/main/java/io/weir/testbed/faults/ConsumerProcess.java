package io.weir.testbed.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Signal;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.ClientJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A stock consumer in a JVM of its own, so that it can really be killed and frozen. */
final class ConsumerProcess {
  /** A subscribe waits for the ConfigNode, which may wait for a node. */
  private static final Duration ANSWER = Duration.ofMinutes(3);

  private final Group group;
  private final String name;
  private final boolean autoCommits;
  private final Process process;
  private final Thread reader;
  private final PrintStream orders;

  /** All else that it prints. It lies in the cluster's folder, so a failure keeps it. */
  private final Path log;

  private final Map<Row, Deliveries.Receipt> unworked = new HashMap<>();
  private volatile String lastSaid = "";
  private volatile String obeyed = "";

  /** It subscribes, and rests. */
  ConsumerProcess(Bench bench, Group group, String name, boolean autoCommits) {
    this.autoCommits = autoCommits;
    this.group = group;
    this.name = name;
    log = bench.cluster().folder().resolve(name + ".log");
    process =
        ClientJvm.start(
            bench, ConsumerMain.class, name, group.topics().stream().map(Topic::name).toList());
    orders = new PrintStream(process.getOutputStream(), true, UTF_8);
    orders.println(group.name());
    orders.println(group.tableModel());
    orders.println(autoCommits);
    reader = new Thread(this::record, name);
    reader.start();
  }

  String name() {
    return name;
  }

  Group group() {
    return group;
  }

  boolean autoCommits() {
    return autoCommits;
  }

  void tell(ConsumerMain.Order order) {
    orders.println(order);
  }

  void awaitObeying(ConsumerMain.Order order) {
    await(order.name(), () -> obeyed.equals(order.name()));
  }

  /** Rows that it has printed were received. */
  void awaitEnd() {
    await("end", () -> !reader.isAlive());
  }

  /** Through the handle, which leaves the pipe open. */
  void kill() {
    process.toHandle().destroyForcibly();
    awaitEnd();
  }

  void send(Signal signal) {
    signal.send(process.pid());
  }

  private void await(String what, Supplier<Boolean> done) {
    if (!Wait.until(ANSWER, done)) {
      throw new IllegalStateException(name + " does not " + what + "; it last said: " + lastSaid);
    }
  }

  private void record() {
    try (BufferedReader lines = process.inputReader(UTF_8);
        PrintStream said = new PrintStream(log.toFile(), UTF_8)) {
      lines.lines().forEach(line -> record(line, said));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Auto-commit may have committed them. The client loses those, and not the broker.
    unworked.values().forEach(group.deliveries()::receive);
  }

  private void record(String line, PrintStream said) {
    String[] word = line.split(" ", -1);
    if (word[0].equals(ConsumerMain.ROW)) {
      Deliveries.Receipt receipt = receipt(word);
      unworked.remove(receipt.row());
      group.deliveries().receive(receipt);
    } else if (word[0].equals(ConsumerMain.TAKEN)) {
      Deliveries.Receipt receipt = receipt(word);
      unworked.put(receipt.row(), receipt);
    } else if (word[0].equals(ConsumerMain.HOARDED)) {
      group.deliveries().hoard(receipt(word));
    } else if (Stream.of(ConsumerMain.Order.values())
        .anyMatch(order -> order.name().equals(line))) {
      obeyed = line;
    } else {
      lastSaid = line;
      said.println(line);
    }
  }

  private Deliveries.Receipt receipt(String[] word) {
    Row row = new Row(word[2].intern(), Long.parseLong(word[3]), Integer.parseInt(word[4]));
    return new Deliveries.Receipt(
        Long.parseLong(word[1]),
        name,
        row,
        Boolean.parseBoolean(word[5]),
        Boolean.parseBoolean(word[6]));
  }
}
