import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.iotdb.session.subscription.consumer.ISubscriptionTreePullConsumer;
import org.apache.iotdb.session.subscription.consumer.tree.SubscriptionTreePullConsumerBuilder;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;
import org.apache.iotdb.session.subscription.payload.SubscriptionRecordHandler.SubscriptionResultSet;
import org.apache.tsfile.read.query.dataset.ResultSet;

/** The consumer of docs/guide.md. Its arguments are a DataNode, a group, and a name of its own. */
public final class Readings {
  private static volatile boolean running = true;

  private Readings() {}

  // snippet: consume
  static void consume(String node, String group, String name) throws Exception {
    try (ISubscriptionTreePullConsumer consumer =
        new SubscriptionTreePullConsumerBuilder()
            .nodeUrls(List.of(node))
            .consumerGroupId(group)
            .consumerId(name)
            .autoCommit(false)
            .build()) {
      consumer.open();
      consumer.subscribe("readings");
      System.out.println("subscribed");
      while (running) {
        for (SubscriptionMessage message : consumer.poll(Duration.ofSeconds(1))) {
          for (ResultSet rows : message.getResultSets()) {
            print((SubscriptionResultSet) rows);
          }
          consumer.commitSync(message);
        }
      }
    }
  }

  static void print(SubscriptionResultSet rows) throws IOException {
    while (rows.hasNext()) {
      System.out.println(rows.getTablet().getDeviceId() + "\t" + rows.nextRecord());
    }
  }
  // end snippet

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 3) {
      System.err.println("usage: Readings HOST:PORT GROUP NAME");
      System.exit(2);
    }
    CountDownLatch closed = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(closed)));
    try {
      consume(arguments[0], arguments[1], arguments[2]);
    } finally {
      closed.countDown();
    }
  }

  /** The polling thread closes the consumer, so that no request is cut off. */
  private static void stop(CountDownLatch closed) {
    running = false;
    try {
      closed.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
