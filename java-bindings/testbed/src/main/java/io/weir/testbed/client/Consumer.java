package io.weir.testbed.client;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.apache.iotdb.session.subscription.consumer.AckStrategy;
import org.apache.iotdb.session.subscription.consumer.ConsumeListener;
import org.apache.iotdb.session.subscription.consumer.ConsumeResult;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;

/** A stock consumer. */
public final class Consumer implements AutoCloseable {
  /** The value of a topic's {@code format} that delivers whole TsFiles. */
  public static final String TS_FILE_FORMAT = StockClient.tsFileFormat();

  private final String name;
  private final Object stock;
  private final boolean tableModel;
  private final StockClient.Calls calls;

  private Consumer(String name, Object stock, boolean tableModel) {
    this.tableModel = tableModel;
    this.name = name;
    this.stock = stock;
    this.calls = StockClient.calls(stock);
    calls.open();
  }

  public static Consumer pull(ConsumerSettings settings) {
    return new Consumer(settings.name(), StockClient.newPullConsumer(settings.properties), false);
  }

  /** A pull consumer for topics of the table model. */
  public static Consumer pullTables(ConsumerSettings settings) {
    return new Consumer(
        settings.name(), StockClient.newTablePullConsumer(settings.properties), true);
  }

  /** A push consumer, which commits each event after the listener has had it. */
  public static Consumer push(
      ConsumerSettings settings, java.util.function.Consumer<Delivery> listener) {
    settings.properties.put("ack-strategy", AckStrategy.AFTER_CONSUME);
    settings.properties.put(
        "consume-listener",
        (ConsumeListener)
            message -> {
              listener.accept(Delivery.read(message));
              return ConsumeResult.SUCCESS;
            });
    return new Consumer(settings.name(), StockClient.newPushConsumer(settings.properties), false);
  }

  public String name() {
    return name;
  }

  public void subscribe(String... topics) {
    calls.subscribe(Set.of(topics));
  }

  public void unsubscribe(String topic) {
    calls.unsubscribe(Set.of(topic));
  }

  /** Returns as soon as there are events. */
  public List<Delivery> poll(Duration timeout) {
    return read(calls.poll(timeout.toMillis()));
  }

  /** The same for those topics only. */
  public List<Delivery> poll(Set<String> topics, Duration timeout) {
    return read(calls.poll(topics, timeout.toMillis()));
  }

  private List<Delivery> read(List<SubscriptionMessage> messages) {
    return messages.stream().map(message -> Delivery.read(message, tableModel)).toList();
  }

  public void commit(List<Delivery> deliveries) {
    calls.commitSync(messages(deliveries));
  }

  /** Does what the client does when reading an event fails. */
  public void nack(List<Delivery> deliveries) {
    calls.nack(messages(deliveries));
  }

  /** From now on polls put their events into the returned list, and the client renews them. */
  public List<SubscriptionMessage> holdBack() {
    List<SubscriptionMessage> held = new CopyOnWriteArrayList<>();
    StockClient.holdBack(stock, held);
    return held;
  }

  /** Takes the events that were held back. */
  public static List<Delivery> release(List<SubscriptionMessage> held) {
    List<Delivery> deliveries = held.stream().map(Delivery::read).toList();
    held.clear();
    return deliveries;
  }

  /** Drops its connections as a dying process does, with no request to close. */
  public void cut() {
    StockClient.cutConnections(stock);
  }

  /** Looks for lost and returned DataNodes now, as the client does every two minutes. */
  public void findNodes() {
    StockClient.syncEndpoints(stock);
  }

  /** Takes over that consumer's id as a newer instance, while that one is still connected. */
  public void succeed(Consumer older) {
    StockClient.succeed(stock, older.name);
  }

  public boolean snapshotsEnded() {
    return calls.allSnapshotTopicMessagesHaveBeenConsumed();
  }

  public void seekToBeginning(String topic) {
    calls.seekToBeginning(topic);
  }

  public void seekToEnd(String topic) {
    calls.seekToEnd(topic);
  }

  public long watermark() {
    return calls.getLatestWatermarkTimestamp();
  }

  /**
   * Closes as soon as no request is under way, or else when the grace ends.
   *
   * @return whether a request was under way at first
   */
  public boolean closeBetweenRequests(Duration grace) {
    Lock requests = StockClient.requestLock(stock);
    boolean atOnce = requests.tryLock();
    boolean locked = false;
    try {
      locked = atOnce || requests.tryLock(grace.toMillis(), TimeUnit.MILLISECONDS);
      close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (locked) {
        requests.unlock();
      }
    }
    return !atOnce;
  }

  @Override
  public void close() {
    calls.close();
  }

  private static List<SubscriptionMessage> messages(List<Delivery> deliveries) {
    return deliveries.stream().map(Delivery::message).toList();
  }
}
