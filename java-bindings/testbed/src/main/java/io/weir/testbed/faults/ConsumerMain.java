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
 * orders, and prints each row before its commit.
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
  static final String HOARDED = "hoarded";

  private static final Duration POLL = Duration.ofSeconds(3);

  /** Time between reading and committing, for faults to fall into. */
  private static final Duration WORK = Duration.ofMillis(100);

  private static volatile Order order = Order.REST;

  private ConsumerMain() {}

  /** The input has the group, whether it reads tables, and then the orders. */
  public static void main(String[] arguments) throws IOException {
    ClientJvm.Brief brief = ClientJvm.begin(arguments);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String group = input.readLine();
    boolean tableModel = Boolean.parseBoolean(input.readLine());
    new Thread(() -> input.lines().forEach(line -> order = Order.valueOf(line))).start();
    Consumer consumer = null;
    boolean subscribed = false;
    Order obeyed = null;
    while (true) {
      try {
        if (consumer == null) {
          consumer = open(brief.settings(), group, tableModel);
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
          case WORK -> work(consumer);
          case REST -> Wait.sleep(WORK);
          case NEVER_COMMIT -> print(HOARDED, consumer.poll(POLL));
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
  static Consumer open(ConsumerSettings settings, String group, boolean tableModel) {
    settings.group(group).attentive();
    return tableModel ? Consumer.pullTables(settings) : Consumer.pull(settings);
  }

  private static void work(Consumer consumer) {
    List<Delivery> events = consumer.poll(POLL);
    if (events.isEmpty()) {
      return;
    }
    print(ROW, events);
    Wait.sleep(WORK);
    consumer.commit(events);
  }

  private static void print(String kind, List<Delivery> events) {
    for (Delivery event : events) {
      String end = " " + event.isFromWal() + "\n";
      for (Row row : event.rows()) {
        // One write a line, so that a kill never leaves half of one.
        System.out.print(
            kind
                + " "
                + System.nanoTime()
                + " "
                + row.device()
                + " "
                + row.time()
                + " "
                + row.checksum()
                + end);
      }
    }
  }
}
