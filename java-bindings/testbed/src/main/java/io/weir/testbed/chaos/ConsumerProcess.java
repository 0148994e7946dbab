package io.weir.testbed.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.LauncherAgent;
import io.weir.testbed.scenario.Bench;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** A stock consumer in a JVM of its own, so that it can really be killed and paused. */
final class ConsumerProcess {
  private static final String ROW = "row ";
  private static final Duration POLL = Duration.ofSeconds(5);

  /** Time between reading and committing, for faults to fall into. */
  private static final Duration WORK = Duration.ofMillis(200);

  private final Process process;
  private final Thread reader;

  ConsumerProcess(Bench bench, String name, String[] topics) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Host.java(),
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dlogback.configurationFile=testbed-logback.xml",
            ConsumerProcess.class.getName(),
            Long.toString(ProcessHandle.current().pid()),
            Integer.toString(bench.node().clientPort()),
            bench.group(),
            name);
    builder.command().addAll(List.of(topics));
    builder.environment().put("CLASSPATH", Host.classPath());
    try {
      process =
          builder.directory(bench.cluster().folder().toFile()).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    reader = new Thread(() -> record(name, bench.ledger()), name);
    reader.start();
  }

  /** Through the handle, which leaves the pipe open: rows already printed were received. */
  void kill() {
    process.toHandle().destroyForcibly();
    Wait.until(POLL, () -> !reader.isAlive());
  }

  /** Sends {@code STOP} or {@code CONT}. */
  void signal(String signal) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void record(String name, Ledger ledger) {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines
          .lines()
          .filter(line -> line.startsWith(ROW))
          .map(line -> line.split(" ", -1))
          .map(word -> new Row(word[1], Long.parseLong(word[2]), Integer.parseInt(word[3])))
          .forEach(row -> ledger.receive(name, "", List.of(row)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Arguments: the owner's process id, the port, the group, the name, and the topics. */
  public static void main(String[] arguments) {
    LauncherAgent.dieWith(Long.parseLong(arguments[0]));
    ConsumerSettings settings =
        new ConsumerSettings(
                List.of(Integer.parseInt(arguments[1])),
                arguments[2],
                arguments[3],
                Path.of("downloads"))
            .attentive();
    String[] topics = Arrays.copyOfRange(arguments, 4, arguments.length);
    Consumer consumer = null;
    while (true) {
      try {
        if (consumer == null) {
          consumer = Consumer.pull(settings);
        }
        // Again after each silence: the host unsubscribes a consumer that was paused for long.
        consumer.subscribe(topics);
        consumeUntilSilence(consumer);
      } catch (IllegalStateException nodeIsDown) {
        Wait.sleep(Duration.ofSeconds(1));
      }
    }
  }

  private static void consumeUntilSilence(Consumer consumer) {
    for (var events = consumer.poll(POLL); !events.isEmpty(); events = consumer.poll(POLL)) {
      Wait.sleep(WORK);
      for (Delivery event : events) {
        for (Row row : event.rows()) {
          // One write a line, so that a kill never leaves half of one.
          System.out.print(ROW + row.device() + " " + row.time() + " " + row.checksum() + "\n");
        }
      }
      System.out.flush();
      consumer.commit(events);
    }
  }
}
