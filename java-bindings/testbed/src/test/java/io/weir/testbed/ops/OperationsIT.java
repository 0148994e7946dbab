package io.weir.testbed.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An operator sees and mends stuck groups on a real DataNode. */
class OperationsIT {
  private static final int ATTEMPTS = 2;
  private static final Duration SHORT_POLL = Duration.ofSeconds(1);

  private static final String ODD_NAME = "a\"b\n\033[31m\\";

  private static Cluster cluster;
  private final Bench bench = new Bench(cluster, Duration.ofSeconds(60));

  @BeforeAll
  static void start() {
    cluster =
        Cluster.start(
            Setups.STEPWISE
                .withAgentOption("exclusive=*")
                .withAgentOption("max-attempts=" + ATTEMPTS),
            Side.WEIR);
  }

  @AfterEach
  void closeConsumers() {
    bench.stop();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aBlockedRegionShowsEverywhereAndIsLoggedOnce() throws Exception {
    String device = bench.region("a");
    String topic = bench.topic(Host.hasConsensusBroker() ? Mode.CONSENSUS : Mode.LIVE);
    // The stock client takes any id between backticks.
    Consumer small = bench.consumer(bench.settings("`" + ODD_NAME + "`").frame(Bench.MIB), topic);
    bench.write(device, 1, 2 * Bench.MIB);
    bench.flush();
    assertTrue(
        bench.await(
            () -> {
              bench.accept(small, small.poll(SHORT_POLL));
              return metric("weir_queue_status").contains(4L);
            }));

    JsonObject queue = run("status", "--json", "--topic", topic).rows("queues").get(0);
    long needed = queue.get("needed_frame_bytes").getAsLong();
    assertEquals(ODD_NAME, queue.get("owner").getAsString());
    assertTrue(needed > 2 * Bench.MIB && needed < 3 * Bench.MIB);
    assertEquals(List.of(needed), metric("weir_queue_needed_frame_bytes"));
    assertEquals(
        List.of(1L), Readings.metric(bench.node(), "weir_queue_owner", "a%22b%0A%1B[31m%5C"));
    String bean = BeanReader.read(bench.node(), "Queues");
    assertTrue(bean.contains("neededFrameBytes=" + needed), bean);
    assertEquals(Host.hasConsensusBroker(), bean.contains("blockedDevice=" + device), bean);
    assertTrue(run("status", "--check", "--topic", topic).expect(2).startsWith("CRITICAL"));
    String table = run("status", "--topic", topic).expect(0);
    String sentence = run("explain", bench.group(), ODD_NAME).expect(0);
    assertTrue(table.contains("thriftMaxFrameSize >= " + needed), table);
    assertTrue(sentence.contains(needed + " bytes"), sentence);
    assertFalse((table + sentence + String.join("", logged(""))).contains("\033"));
    assertEquals(1, logged("is blocked").size(), () -> String.join("\n", logged("")));

    Consumer large = bench.consumer(bench.settings("large").frame((int) needed), topic);
    bench.accept(large, large.poll(SHORT_POLL));
    // It borrows the device of an incremental topic, and waits for the Region of a pipe topic.
    String joined = run("explain", bench.group(), "large").expect(0);
    assertTrue(joined.contains(Host.hasConsensusBroker() ? "large:1" : "owns no Region"), joined);
    small.close();
    bench.drain(large);
    String afterMove = run("explain", bench.group(), "large").expect(0);
    assertTrue(afterMove.matches("(?s).*LAST-MOVE.* large .* left\\s.*"), afterMove);
    assertEquals(0, bench.ledger().missing());
    awaitMetric("weir_topic_lag", 0);
    awaitMetric("weir_moves_total", 1);
    assertEquals(1, logged("to consumer \"large\"").size());
    assertTrue(run("status", "--check", "--topic", topic).expect(0).startsWith("OK"));
  }

  @Test
  void aRetriedEventKeepsItsRowsAndADiscardedOneEndsItsSnapshot() {
    String device = bench.region("a");
    bench.write(device, 10, Long.BYTES);
    bench.flush();
    String topic = bench.topic(Mode.SNAPSHOT);
    Consumer consumer = bench.consumer("reader", topic);
    // The ConfigNode announces a snapshot's end reliably only while it has another pipe.
    bench.consumer("bystander", bench.topic("other", Mode.LIVE, bench.root() + ".other.**"));
    failUntilParked(consumer);
    JsonObject parked = run("parked", "--json", "--topic", topic).rows("parked").get(0);
    assertEquals(ATTEMPTS, parked.get("attempts").getAsInt());
    assertEquals(1, logged("was parked").size());
    awaitMetric("weir_parked_total", 1);

    run("retry", "--group", bench.group()).expect(0);
    failUntilParked(consumer);
    run("discard", "--group", bench.group(), "--topic", topic).expect(3);
    bench.accept(consumer, consumer.poll(SHORT_POLL));
    assertFalse(consumer.snapshotsEnded());
    assertTrue(run("explain", bench.group(), "reader").expect(0).contains("retry or discard"));
    assertEquals(List.of(), logged("discard"));

    run("discard", "--group", bench.group(), "--topic", topic, "--yes").expect(0);
    assertEquals(1, logged("an operator ran `discard`").size());
    assertTrue(
        bench.await(
            () -> {
              bench.accept(consumer, consumer.poll(SHORT_POLL));
              return consumer.snapshotsEnded();
            }));
    assertEquals(10, bench.ledger().missing());
    assertTrue(
        bench.await(() -> metric("weir_queue_parked").stream().allMatch(count -> count == 0)));
  }

  private void failUntilParked(Consumer consumer) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      List<Delivery> deliveries = bench.read(consumer);
      assertEquals(10, Delivery.rowCount(deliveries));
      consumer.nack(deliveries);
    }
  }

  private Command run(String... arguments) {
    return Command.run(bench.node(), arguments);
  }

  private List<Long> metric(String name) {
    return Readings.metric(bench.node(), name, "group=\"" + bench.group() + "\"");
  }

  private void awaitMetric(String name, long value) {
    assertEquals(
        List.of(value), bench.awaitReading(() -> metric(name), List.of(value)::equals), name);
  }

  private List<String> logged(String words) {
    return bench
        .node()
        .log()
        .lines()
        .filter(line -> line.contains("Weir: group \"" + bench.group()) && line.contains(words))
        .toList();
  }
}
