package io.weir.testbed.client;

import java.util.Map;
import java.util.Set;
import org.apache.iotdb.session.subscription.consumer.ConsumeListener;
import org.apache.iotdb.session.subscription.consumer.ConsumeResult;

/** Stock push consumers of the table model. Only a builder makes them. */
public final class TableConsumers {
  private static final String PUSH_BUILDER =
      "org.apache.iotdb.session.subscription.consumer.table.SubscriptionTablePushConsumerBuilder";

  private TableConsumers() {}

  /** Subscribes a push consumer, and returns what closes it. */
  public static Runnable push(
      ConsumerSettings settings, String topic, java.util.function.Consumer<Delivery> listener) {
    Object builder;
    try {
      builder = Class.forName(PUSH_BUILDER).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("table topics need IoTDB 2.0.12", e);
    }
    Map.of("nodeUrls", "node-urls", "consumerGroupId", "group-id", "consumerId", "consumer-id")
        .forEach((field, key) -> Members.write(builder, field, settings.properties.get(key)));
    Members.write(
        builder,
        "consumeListener",
        (ConsumeListener)
            message -> {
              listener.accept(Delivery.read(message, true));
              return ConsumeResult.SUCCESS;
            });
    StockClient.Calls calls = StockClient.calls(Members.get(builder, "build"));
    calls.open();
    calls.subscribe(Set.of(topic));
    return calls::close;
  }
}
