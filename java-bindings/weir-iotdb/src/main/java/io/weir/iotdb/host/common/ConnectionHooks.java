package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Consumers;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.weave.Seams;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.service.rpc.thrift.TPipeSubscribeResp;

/** Follows each consumer's connection, which the host serves on a thread of its own. */
public final class ConnectionHooks {
  private static final String CONSUMER = "consumerConfigThreadLocal";

  /** The host forgets whose a connection was as soon as a newer one takes over. */
  private static final ThreadLocal<Connection> CURRENT = new ThreadLocal<>();

  /** By group and consumer. The end of an older connection says nothing of its consumer. */
  private static final Map<List<String>, Connection> NEWEST = new ConcurrentHashMap<>();

  /** A consumer, and the host's receiver that serves it. */
  static final class Connection {
    final ConsumerConfig consumer;
    final Object receiver;

    Connection(ConsumerConfig consumer, Object receiver) {
      this.consumer = consumer;
      this.receiver = receiver;
    }
  }

  private ConnectionHooks() {}

  static void describe(Seams receiver) {
    String heartbeat = "handleSubscriptionHeartbeatInternal";
    receiver
        .advise("handlePipeSubscribeHandshakeInternal", 1, Handshake.class)
        .advise(
            receiver.has(heartbeat) ? heartbeat : "handlePipeSubscribeHeartbeatInternal",
            1,
            Heartbeat.class)
        .advise("handlePipeSubscribeCloseInternal", 1, Close.class)
        .advise("closeConsumer", 1, Drop.class)
        .advise("handleExit", 0, Cut.class);
  }

  static Collection<Connection> newest() {
    return NEWEST.values();
  }

  public static void connected(ConsumerConfig consumer, Object receiver) {
    disown();
    CURRENT.set(new Connection(consumer, receiver));
    NEWEST.put(key(consumer), CURRENT.get());
    peers(consumer).ifPresent(peers -> peers.connected(consumer.getConsumerId()));
  }

  /** The answer is null if the host has failed, which is no fault of the consumer's. */
  public static void beat(ConsumerConfig consumer, TPipeSubscribeResp answer) {
    if (answer == null || Access.isSuccess(answer.getStatus())) {
      peers(consumer).ifPresent(peers -> peers.beat(consumer.getConsumerId()));
    }
  }

  public static void leave(ConsumerConfig consumer) {
    disown();
    peers(consumer).ifPresent(peers -> peers.leave(consumer.getConsumerId()));
  }

  /** A break of the network looks the same as a death, so it costs no attempt. */
  public static void cut() {
    disown().ifPresent(consumer -> lose(consumer, false));
  }

  public static void lose(ConsumerConfig consumer, boolean dead) {
    peers(consumer).ifPresent(peers -> peers.lose(consumer.getConsumerId(), dead));
  }

  /** Returns this connection's consumer, unless that has a newer one. */
  private static Optional<ConsumerConfig> disown() {
    Optional<Connection> current = Optional.ofNullable(CURRENT.get());
    CURRENT.remove();
    return current.filter(one -> NEWEST.remove(key(one.consumer), one)).map(one -> one.consumer);
  }

  private static List<String> key(ConsumerConfig consumer) {
    return Arrays.asList(consumer.getConsumerGroupId(), consumer.getConsumerId());
  }

  static Optional<Consumers> peers(ConsumerConfig consumer) {
    return Optional.ofNullable(consumer)
        .flatMap(known -> Wiring.get().groups.find(known.getConsumerGroupId()))
        .map(Group::consumers);
  }

  static final class Handshake {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object receiver,
        @Advice.FieldValue(CONSUMER) ThreadLocal<ConsumerConfig> consumer) {
      connected(consumer.get(), receiver);
    }
  }

  static final class Heartbeat {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.FieldValue(CONSUMER) ThreadLocal<ConsumerConfig> consumer,
        @Advice.Return TPipeSubscribeResp answer) {
      beat(consumer.get(), answer);
    }
  }

  /** A close request. */
  static final class Close {
    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue(CONSUMER) ThreadLocal<ConsumerConfig> consumer) {
      leave(consumer.get());
    }
  }

  /** Follows a close request, which has left nothing to lose, or several missed heartbeats. */
  static final class Drop {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) ConsumerConfig consumer) {
      lose(consumer, true);
    }
  }

  /** The connection has ended, with or without a close request. */
  static final class Cut {
    @Advice.OnMethodEnter
    static void enter() {
      cut();
    }
  }
}
