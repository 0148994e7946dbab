package io.weir.testbed.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.ClientJvm;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;

/**
 * The program of a {@link ConsumerProcess}. It takes orders, and prints each row before its commit.
 */
final class ConsumerMain {
  /** What the consumer does. It prints the name once it has begun to. */
  enum Order {
    WORK,
    REST,
    NEVER_COMMIT
  }

  static final String ROW = "row";
  static final String HOARDED = "hoarded";
  private static final Duration POLL = Duration.ofSeconds(3);

  /** Time between reading and committing, for faults to fall into. */
  private static final Duration WORK = Duration.ofMillis(100);

  private static volatile Order order = Order.REST;

  private ConsumerMain() {}

  public static void main(String[] arguments) {
    ClientJvm.Brief brief = ClientJvm.begin(arguments);
    ConsumerSettings settings = brief.settings().attentive();
    String[] topics = brief.topics().toArray(String[]::new);
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    new Thread(() -> orders.lines().forEach(line -> order = Order.valueOf(line))).start();

    Consumer consumer = null;
    Order obeyed = null;
    while (true) {
      if (obeyed != order) {
        obeyed = order;
        System.out.println(obeyed);
      }
      try {
        if (consumer == null) {
          consumer = Consumer.pull(settings);
        }
        // The host unsubscribes a consumer that was silent for long.
        if (!consumer.isSubscribedTo(topics)) {
          consumer.subscribe(topics);
        }
        switch (obeyed) {
          case WORK -> work(consumer);
          case REST -> Wait.sleep(WORK);
          case NEVER_COMMIT -> print(HOARDED, consumer.poll(POLL));
        }
      } catch (IllegalStateException nodeIsDown) {
        System.out.println(nodeIsDown.getMessage());
        Wait.sleep(Duration.ofSeconds(1));
      }
    }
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
                + "\n");
      }
    }
  }
}
