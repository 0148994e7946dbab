package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The host begins to refuse the consumer that owns all Regions, which stays connected. */
public record ShutOut(Cause cause, boolean holdsEvents) implements Scenario {
  private static final Duration PROMISED = Duration.ofSeconds(3);
  private static final String PASSWORD = "Testbed-user-1";

  /** Why the consumer is refused. */
  public enum Cause {
    NEW_OWNER,
    REVOKED_RIGHT
  }

  @Override
  public String work() {
    return (cause == Cause.NEW_OWNER ? "A fenced consumer" : "A consumer whose right is revoked")
        + (holdsEvents ? " holds events, and only sends heartbeats" : " goes on polling");
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withAgentOption("exclusive=*");
  }

  /** One topic at a time: of two, balance alone would give the next consumer one. */
  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds.MODES.forEach(mode -> run(bench, findings, mode));
    findings.expect("rows repeated", bench.ledger().repeated(), 0);
    findings.expect("attempts used", bench.failures(), 0);
  }

  private void run(Bench bench, Findings findings, Mode mode) {
    String device = bench.region(mode.kind());
    String topic = bench.topic(mode.kind(), mode, device + ".**");
    ConsumerSettings oldSettings = bench.settings("old_" + mode.kind());
    ConsumerSettings nextSettings = bench.settings("next_" + mode.kind());
    // It keeps the subscription, whose pipe reads with the rights of its first subscriber.
    bench.consumer("anchor_" + mode.kind(), topic);
    String shutOut;
    if (cause == Cause.NEW_OWNER) {
      // The statement that alterTopicOwner sends.
      String setOwner = "alter topic " + topic + " with ('owner-id'='%s','owner-epoch'='%d')";
      bench.sql().execute(setOwner.formatted("old", 1));
      shutOut = setOwner.formatted("next", 2);
      oldSettings.owner("old", 1);
      nextSettings.owner("next", 2);
    } else {
      String user = mode.kind() + "_" + bench.group();
      bench.sql().execute("create user %s '%s'".formatted(user, PASSWORD));
      bench.sql().execute("grant read_data on %s.** to user %s".formatted(device, user));
      shutOut = "revoke read_data on %s.** from user %s".formatted(device, user);
      oldSettings.user(user, PASSWORD);
    }
    Consumer old = bench.consumer(oldSettings, topic);
    write(bench, device);
    List<Delivery> held = bench.read(old);
    findings.expect(mode.kind() + ": rows read before", Delivery.rowCount(held), BothKinds.ROWS);
    if (!holdsEvents) {
      bench.accept(old, held);
    }

    bench.sql().execute(shutOut);
    Consumer next = bench.consumer(nextSettings, topic);
    write(bench, device);
    long start = System.nanoTime();
    AtomicBoolean refused = new AtomicBoolean(true);
    boolean hasAll =
        bench.await(
            () -> {
              refused.compareAndSet(true, holdsEvents || isRefused(old));
              bench.accept(next, next.poll(Duration.ofSeconds(1)));
              return bench.ledger().missing() == 0;
            });
    findings.expectWithin(
        mode.kind() + ": the next has all after (ms)", hasAll ? Wait.since(start) : null, PROMISED);
    findings.expect(mode.kind() + ": IoTDB refuses the old", refused.get() && isRefused(old), true);
    bench.ledger().writeOffMissing();
  }

  private static void write(Bench bench, String device) {
    bench.write(device, BothKinds.ROWS, Long.BYTES);
    bench.flush();
  }

  private static boolean isRefused(Consumer consumer) {
    try {
      consumer.poll(Bench.QUIET);
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }
}
