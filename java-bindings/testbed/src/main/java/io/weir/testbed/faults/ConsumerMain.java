package io.weir.testbed.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.ClientJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;

/**
 * The program of a {@link ConsumerProcess}. It subscribes once, as an application does. It takes
 * orders, and prints each row when it has worked on it.
 */
final class ConsumerMain {
  /** What the consumer does. It prints the name once it has begun to. */
  enum Order {
    WORK,
    REST,
    NEVER_COMMIT,
    CLOSE
  }

  static final String ROW = "row";
  static final String TAKEN = "taken";
  static final String HOARDED = "hoarded";

  private static final Duration POLL = Duration.ofSeconds(3);

  /** Time between reading and committing, for faults to fall into. */
  private static final Duration WORK = Duration.ofMillis(100);

  private static final Duration ROW_TIME = Duration.ofNanos(200_000);

  /** The default of 5 s would let the short leases end. */
  private static final Duration AUTO_COMMIT = Duration.ofSeconds(1);

  private static final Duration LEASE = Duration.ofMillis(Faults.TIMEOUT_MS);

  private static volatile Order order = Order.REST;

  private ConsumerMain() {}

  /**
   * The input has the group, whether it reads tables, whether it auto-commits, and then the orders.
   */
  public static void main(String[] arguments) throws IOException {
    // The client keeps its failures to reconnect to itself.
    System.setProperty("testbed.log", "WARN");
    ClientJvm.Brief brief = ClientJvm.begin(arguments);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String group = input.readLine();
    boolean tableModel = Boolean.parseBoolean(input.readLine());
    boolean autoCommits = Boolean.parseBoolean(input.readLine());
    new Thread(() -> input.lines().forEach(line -> order = Order.valueOf(line))).start();
    Consumer consumer = null;
    boolean subscribed = false;
    Order obeyed = null;
    while (true) {
      try {
        if (consumer == null) {
          consumer = open(brief.settings(), group, tableModel, autoCommits);
        }
        if (!subscribed) {
          consumer.subscribe(brief.topics().toArray(String[]::new));
          subscribed = true;
        }
        if (obeyed != order) {
          obeyed = order;
          System.out.println(obeyed);
        }
        switch (obeyed) {
          case WORK -> work(consumer, autoCommits);
          case REST -> Wait.sleep(WORK);
          case NEVER_COMMIT -> {
            long asked = System.nanoTime();
            print(HOARDED, consumer.poll(POLL), asked, Duration.ZERO);
          }
          case CLOSE -> {
            consumer.close();
            System.exit(0);
          }
        }
      } catch (IllegalStateException nodeIsDown) {
        System.out.println(nodeIsDown.getMessage());
        Wait.sleep(Duration.ofSeconds(1));
      }
    }
  }

  /** Its heartbeats are short, so IoTDB times it out after 10 s in place of 90. */
  static Consumer open(
      ConsumerSettings settings, String group, boolean tableModel, boolean autoCommits) {
    settings.group(group).attentive();
    if (autoCommits) {
      settings.autoCommit(AUTO_COMMIT);
    }
    return tableModel ? Consumer.pullTables(settings) : Consumer.pull(settings);
  }

  private static void work(Consumer consumer, boolean autoCommits) {
    long asked = System.nanoTime();
    List<Delivery> events = consumer.poll(POLL);
    if (events.isEmpty()) {
      // A client that believes it has no topic returns from each poll at once.
      Wait.sleepUntil(asked + WORK.toNanos());
      return;
    }
    if (autoCommits) {
      print(TAKEN, events, asked, Duration.ZERO);
    }
    Wait.sleep(WORK);
    print(ROW, events, asked, ROW_TIME);
    if (!autoCommits) {
      consumer.commit(events);
    }
  }

  /** A row that is not worked on within its lease bears the time of its poll. */
  private static void print(String kind, List<Delivery> events, long askedNanos, Duration rowTime) {
    long deadline = System.nanoTime();
    for (Delivery event : events) {
      boolean fromWal = event.isFromWal();
      for (Row row : event.rows()) {
        deadline += rowTime.toNanos();
        Wait.sleepUntil(deadline);
        long now = System.nanoTime();
        boolean inTime = !kind.equals(TAKEN) && now - askedNanos < LEASE.toNanos();
        // One write a line, so that a kill never leaves half of one.
        System.out.print(
            kind
                + " "
                + (inTime ? now : askedNanos)
                + " "
                + row.device()
                + " "
                + row.time()
                + " "
                + row.checksum()
                + " "
                + fromWal
                + " "
                + inTime
                + "\n");
      }
    }
  }
}
