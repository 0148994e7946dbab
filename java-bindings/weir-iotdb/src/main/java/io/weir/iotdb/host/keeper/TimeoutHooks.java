package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.Connections;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Topics;
import io.weir.iotdb.keeper.Caller;
import io.weir.iotdb.keeper.ReturningConsumers;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.io.IOException;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.receiver.SubscriptionReceiverV1;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.rpc.subscription.payload.request.PipeSubscribeRequestType;
import org.apache.iotdb.service.rpc.thrift.TPipeSubscribeReq;

/**
 * Keeps one node's timeout of a consumer to that node, and takes back a consumer that was removed.
 *
 * <p>The host would unsubscribe it from the whole cluster, though it may be polling the others.
 */
public final class TimeoutHooks {
  /** {@code SubscriptionReceiverV1}. */
  public interface ReceiverView {
    @Calls("createConsumer")
    void weirJoin(ConsumerConfig consumer);

    @Calls("subscribe")
    void weirSubscribe(ConsumerConfig consumer, Set<String> topics);
  }

  private final DurableSubscriptions durable;
  private final Connections connections;
  private final Clock clock;

  TimeoutHooks(DurableSubscriptions durable, Connections connections, Clock clock) {
    this.durable = durable;
    this.connections = connections;
    this.clock = clock;
  }

  void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(Names.RECEIVER)
        .implement(ReceiverView.class)
        .advise("handle", 1, Request.class)
        .advise("closeConsumer", 1, Timeout.class);
  }

  private static Caller caller(ConsumerConfig consumer) {
    return new Caller(
        consumer.getConsumerGroupId(),
        consumer.getConsumerId(),
        consumer.getConsumerInstanceId(),
        consumer.getHeartbeatIntervalMs());
  }

  /** The consumer is null before its handshake, and once a newer connection has taken over. */
  public void heard(ConsumerConfig consumer) {
    if (consumer != null) {
      durable.known.heard(caller(consumer));
    }
  }

  public long nowMs() {
    return clock.wallMs();
  }

  public void timedOut(ConsumerConfig consumer) {
    connections.lose(consumer, true);
  }

  /** A client closes on one node after another, so all but the first find it removed. */
  public void asks(SubscriptionReceiverV1 receiver, ConsumerConfig consumer, short type) {
    heard(consumer);
    if (consumer != null
        && type != PipeSubscribeRequestType.CLOSE.getType()
        && durable.returning.isAwaited(caller(consumer))) {
      restore((ReceiverView) receiver, consumer, type);
    }
  }

  private void restore(ReceiverView receiver, ConsumerConfig consumer, short type) {
    ReturningConsumers.Proxy proxy =
        new ReturningConsumers.Proxy() {
          @Override
          public void join() {
            receiver.weirJoin(consumer);
          }

          @Override
          public void subscribe(Set<String> topics) {
            receiver.weirSubscribe(consumer, topics);
          }
        };
    try {
      durable.returning.restore(
          caller(consumer), Topics.isTableModel(consumer.getAttribute()), proxy);
    } catch (IOException | RuntimeException e) {
      // Each request tries again, and polls would flood the log.
      if (type == PipeSubscribeRequestType.HEARTBEAT.getType()) {
        Log.warn(
            "consumer "
                + Log.quote(consumer.getConsumerId())
                + " is back after a timeout, and cannot be subscribed again yet: "
                + Log.quote(String.valueOf(e.getMessage())));
      }
    }
  }

  static final class Request {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This SubscriptionReceiverV1 receiver,
        @Advice.FieldValue("sharedConsumerConfig") ConsumerConfig consumer,
        @Advice.Argument(0) TPipeSubscribeReq request) {
      Wired.get(TimeoutHooks.class).asks(receiver, consumer, request.getType());
    }

    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("sharedConsumerConfig") ConsumerConfig consumer) {
      Wired.get(TimeoutHooks.class).heard(consumer);
    }
  }

  /**
   * A timeout comes on a thread that serves no consumer. A connection that is still open stays
   * good: the host forgets its consumer only if the version is unchanged.
   */
  @SuppressWarnings("UnusedVariable") // Advice sets a field by assigning a parameter.
  static final class Timeout {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(0) ConsumerConfig consumer,
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> served,
        @Advice.FieldValue("authenticatedUsername") String userIfOpen,
        @Advice.FieldValue(value = "consumerStateVersion", readOnly = false) long version,
        @Advice.FieldValue(value = "lastActivityTimeMs", readOnly = false) long activeMs) {
      if (served.get() != null) {
        return false;
      }
      if (userIfOpen != null) {
        version++;
        activeMs = Wired.get(TimeoutHooks.class).nowMs();
      }
      Wired.get(TimeoutHooks.class).timedOut(consumer);
      return true;
    }
  }
}
