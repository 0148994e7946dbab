package io.weir.testbed.scenario.flow;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.ClientJvm;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** A consumer that auto-commits is killed between a poll and its commit. */
public record DeadHolder(Mode mode, boolean sameId) implements Scenario {
  private static final String HOLDING = "holding";
  private static final Duration PROMISED = Duration.ofSeconds(10);

  /** Shared by the scenarios of either kind of topic in which one owner matters. */
  static final Setup EXCLUSIVE = Setup.PLAIN.withAgentOption("exclusive=*");

  @Override
  public String work() {
    return "kill -9 a consumer that holds "
        + mode.kind()
        + " events; "
        + (sameId ? "it returns under its id" : "another replaces it");
  }

  @Override
  public Setup setup() {
    return EXCLUSIVE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(mode);
    bench.closeAtEnd("first");
    // It subscribes before the rows are written, and never polls.
    bench.consumer("early", topic);
    Process first = ClientJvm.start(bench, DeadHolder.class, "first", List.of(topic));
    try (BufferedReader said = first.inputReader()) {
      bench.write(device, 100, Long.BYTES);
      bench.flush();
      findings.expect("it held rows", said.lines().anyMatch(HOLDING::equals), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      first.destroyForcibly().onExit().join();
    }

    long start = System.nanoTime();
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    bench.drain(bench.consumer(sameId ? "first" : "next", topic));
    findings.expectWithin(
        "all rows after (ms)", bench.ledger().missing() == 0 ? Wait.since(start) : null, PROMISED);
    findings.expectEachRowOnceInOrder(bench.ledger());
  }

  /** The consumer that is killed. Its commit is far off, so that the kill comes first. */
  public static void main(String[] arguments) {
    ClientJvm.Brief brief = ClientJvm.begin(arguments);
    Consumer consumer = Consumer.pull(brief.settings().autoCommit(Duration.ofHours(1)));
    consumer.subscribe(brief.topics().toArray(String[]::new));
    for (int poll = 0; poll < 60; poll++) {
      List<Delivery> events = consumer.poll(Duration.ofSeconds(1));
      if (Delivery.rowCount(events) > 0) {
        System.out.println(HOLDING);
        Wait.sleep(Duration.ofHours(1));
      }
    }
    System.exit(1);
  }
}
