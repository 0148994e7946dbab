package io.weir.testbed;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iotdb.session.Session;

/**
 * Sends a row through a topic of the IoTDB on this machine's default port. While its consumer is
 * still there, it runs the command in its arguments.
 */
public final class FirstRows {
  private static final int PORT = 6667;

  private FirstRows() {}

  public static void main(String[] command) throws Exception {
    Session session = new Session("127.0.0.1", PORT);
    session.open();
    session.executeNonQueryStatement("create timeseries root.first.d.v with datatype=BLOB");
    session.executeNonQueryStatement("insert into root.first.d(time, v) values (1, X'01')");
    session.executeNonQueryStatement("flush");
    session.executeNonQueryStatement("create topic orders with ('path'='root.first.**')");
    Consumer consumer =
        Consumer.pull(new ConsumerSettings(List.of(PORT), "first", "reader", Path.of("files")));
    consumer.subscribe("orders");
    long rows = Delivery.rowCount(consumer.poll(Duration.ofMinutes(1)));
    System.out.println("rows received: " + rows);
    int exitCode = new ProcessBuilder(command).inheritIO().start().waitFor();
    // The stock client leaves threads behind.
    System.exit(rows == 1 ? exitCode : 1);
  }
}
