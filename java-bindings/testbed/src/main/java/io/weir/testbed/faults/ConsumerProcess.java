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
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A stock consumer in a JVM of its own, so that it can really be killed and frozen. */
final class ConsumerProcess {
  private static final Duration ANSWER = Duration.ofSeconds(60);

  private final String name;
  private final Process process;
  private final Thread reader;
  private final PrintStream orders;
  private volatile String lastSaid = "";
  private volatile String obeyed = "";

  /** It begins at rest. */
  ConsumerProcess(Bench bench, String name, List<String> topics, History history) {
    this.name = name;
    process = ClientJvm.start(bench, ConsumerMain.class, name, topics);
    orders = new PrintStream(process.getOutputStream(), true, UTF_8);
    reader = new Thread(() -> record(history), name);
    reader.start();
  }

  String name() {
    return name;
  }

  void tell(ConsumerMain.Order order) {
    orders.println(order);
  }

  void awaitObeying(ConsumerMain.Order order) {
    if (!Wait.until(ANSWER, () -> obeyed.equals(order.name()))) {
      throw new IllegalStateException(name + " does not " + order + "; it last said: " + lastSaid);
    }
  }

  /** Through the handle, which leaves the pipe open: rows already printed were received. */
  void kill() {
    process.toHandle().destroyForcibly();
    Wait.until(ANSWER, () -> !reader.isAlive());
  }

  void send(Signal signal) {
    signal.send(process.pid());
  }

  private void record(History history) {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines.lines().forEach(line -> record(line, history));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Row row(String[] word) {
    return new Row(word[2], Long.parseLong(word[3]), Integer.parseInt(word[4]));
  }

  private void record(String line, History history) {
    String[] word = line.split(" ", -1);
    if (word[0].equals(ConsumerMain.ROW)) {
      history.receive(Long.parseLong(word[1]), row(word));
    } else if (word[0].equals(ConsumerMain.HOARDED)) {
      history.hoard(Long.parseLong(word[1]), row(word));
    } else if (Stream.of(ConsumerMain.Order.values())
        .anyMatch(order -> order.name().equals(line))) {
      obeyed = line;
    } else {
      lastSaid = line;
    }
  }
}
