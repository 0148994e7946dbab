package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Consumers;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.receiver.SubscriptionReceiverV1;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.service.rpc.thrift.TPipeSubscribeResp;

/** Follows each consumer's connection, which the host serves with a receiver of its own. */
public final class Connections {

  /** {@code SubscriptionReceiverV1}, which forgets its consumer when a newer one takes over. */
  public interface ReceiverView {
    @Keeps("weirConnection")
    Connection weirConnection();

    @Keeps("weirConnection")
    void weirConnection(Connection connection);
  }

  /** A consumer, and the host's receiver that serves it. */
  public static final class Connection {
    final ConsumerConfig consumer;
    final SubscriptionReceiverV1 receiver;

    Connection(ConsumerConfig consumer, SubscriptionReceiverV1 receiver) {
      this.consumer = consumer;
      this.receiver = receiver;
    }
  }

  private final Groups groups;

  /** By group and consumer. The end of an older connection says nothing of its consumer. */
  private final Map<List<String>, Connection> newest = new ConcurrentHashMap<>();

  public Connections(Groups groups) {
    this.groups = groups;
  }

  void describe(Weave weave, Seams receiver) {
    String heartbeat = "handleSubscriptionHeartbeatInternal";
    weave.wire(this);
    receiver
        .implement(ReceiverView.class)
        .advise("handlePipeSubscribeHandshakeInternal", 1, Handshake.class)
        .advise(
            receiver.has(heartbeat) ? heartbeat : "handlePipeSubscribeHeartbeatInternal",
            1,
            Heartbeat.class)
        .advise("handlePipeSubscribeCloseInternal", 1, Close.class)
        .advise("closeConsumer", 1, Drop.class)
        .advise("handleExit", 0, Cut.class);
  }

  Collection<Connection> newest() {
    return newest.values();
  }

  public void connected(ConsumerConfig consumer, SubscriptionReceiverV1 receiver) {
    forget(receiver);
    Connection connection = new Connection(consumer, receiver);
    ((ReceiverView) receiver).weirConnection(connection);
    newest.put(key(consumer), connection);
    consumersOf(consumer).ifPresent(all -> all.connected(consumer.getConsumerId()));
  }

  /** The answer is null if the host has failed, which is no fault of the consumer's. */
  public void beat(ConsumerConfig consumer, TPipeSubscribeResp answer) {
    if (answer == null || ConfigNode.isSuccess(answer.getStatus())) {
      consumersOf(consumer).ifPresent(all -> all.beat(consumer.getConsumerId()));
    }
  }

  public void closes(ConsumerConfig consumer, SubscriptionReceiverV1 receiver) {
    forget(receiver);
    consumersOf(consumer).ifPresent(all -> all.leave(consumer.getConsumerId()));
  }

  /** A break of the network looks the same as a death, so it costs no attempt. */
  public void cut(SubscriptionReceiverV1 receiver) {
    forget(receiver).ifPresent(consumer -> lose(consumer, false));
  }

  public void lose(ConsumerConfig consumer, boolean dead) {
    consumersOf(consumer).ifPresent(all -> all.lose(consumer.getConsumerId(), dead));
  }

  /** Returns the receiver's consumer, unless that has a newer connection. */
  private Optional<ConsumerConfig> forget(SubscriptionReceiverV1 receiver) {
    ReceiverView view = (ReceiverView) receiver;
    Optional<Connection> current = Optional.ofNullable(view.weirConnection());
    view.weirConnection(null);
    return current.filter(one -> newest.remove(key(one.consumer), one)).map(one -> one.consumer);
  }

  private static List<String> key(ConsumerConfig consumer) {
    return Arrays.asList(consumer.getConsumerGroupId(), consumer.getConsumerId());
  }

  /** Those of the consumer's group. */
  Optional<Consumers> consumersOf(ConsumerConfig consumer) {
    return Optional.ofNullable(consumer)
        .flatMap(known -> groups.find(known.getConsumerGroupId()))
        .map(Group::consumers);
  }

  static final class Handshake {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionReceiverV1 receiver,
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> consumer) {
      Wired.get(Connections.class).connected(consumer.get(), receiver);
    }
  }

  static final class Heartbeat {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> consumer,
        @Advice.Return TPipeSubscribeResp answer) {
      Wired.get(Connections.class).beat(consumer.get(), answer);
    }
  }

  /** A close request. */
  static final class Close {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This SubscriptionReceiverV1 receiver,
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> consumer) {
      Wired.get(Connections.class).closes(consumer.get(), receiver);
    }
  }

  /** Follows a close request, which has left nothing to lose, or several missed heartbeats. */
  static final class Drop {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) ConsumerConfig consumer) {
      Wired.get(Connections.class).lose(consumer, true);
    }
  }

  /** The connection has ended, with or without a close request. */
  static final class Cut {
    @Advice.OnMethodEnter
    static void enter(@Advice.This SubscriptionReceiverV1 receiver) {
      Wired.get(Connections.class).cut(receiver);
    }
  }
}
