package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;
import java.util.Objects;

/** One group stops polling and another reads on, until the WAL has been cut behind the first. */
public record Retention() implements Scenario {
  private static final int ROW_BYTES = 1_000;
  private static final int STEP_ENTRIES = 1_000;

  /** Up to the retention in steps, and then well past it and the 4,096 entries held in memory. */
  private static final int STEPS = 20;

  @Override
  public String work() {
    return "Retention overtakes a group while another reads on";
  }

  @Override
  public Setup setup() {
    return Setups.withShortRetention(Setup.PLAIN)
        .with("subscription_consensus_prefetching_queue_capacity", 4);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer slow = bench.consumer("slow", topic);
    Consumer other =
        bench.consumer(bench.settings("other").group("other_" + bench.group().substring(1)), topic);
    Commits.oneByOne(bench, slow, device, 1);
    Alarms alarms = new Alarms(bench);

    boolean warned = false;
    boolean tooLate = false;
    for (int step = 0; step < STEPS; step++) {
      Row last = bench.writeEntries(device, STEP_ENTRIES, ROW_BYTES).get(STEP_ENTRIES - 1);
      readUpTo(bench, other, last);
      bench.flush();
      if (!warned && !tooLate) {
        Integer verdict = alarms.verdict();
        warned = Objects.equals(verdict, Alarms.WARNING);
        tooLate = Objects.equals(verdict, Alarms.CRITICAL);
      }
    }
    findings.expect("a warning comes first", warned, true);
    findings.expect("the log warns of retention", alarms.logged("etention"), true);
    // With one replica, the host works out what it may delete only when a subscription comes or
    // goes.
    other.unsubscribe(topic);
    Wait.sleep(Setups.WAL_SWEEP.multipliedBy(3));

    bench.drain(slow);
    long gone = bench.ledger().missing();
    alarms.expectLost(gone, findings);
    findings.expect(
        "counted for the Region and the topic too",
        alarms
            .statuses()
            .anyMatch(
                status ->
                    status.queues(topic).stream()
                            .anyMatch(
                                queue ->
                                    queue.group().equals(bench.group())
                                        && Objects.equals(queue.lost(), gone))
                        && status.topics().stream()
                            .anyMatch(
                                one ->
                                    one.group().equals(bench.group())
                                        && Objects.equals(one.lost(), gone))),
        true);
  }

  private static void readUpTo(Bench bench, Consumer consumer, Row last) {
    List<Delivery> deliveries;
    do {
      deliveries = bench.read(consumer);
      consumer.commit(deliveries);
    } while (!deliveries.isEmpty()
        && deliveries.stream().noneMatch(one -> one.rows().contains(last)));
  }
}
