package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.keeper.GroupRecord;
import io.weir.iotdb.keeper.Member;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Refusal;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.confignode.rpc.thrift.TCreateConsumerReq;
import org.apache.iotdb.db.subscription.receiver.SubscriptionReceiverV1;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.rpc.subscription.payload.request.PipeSubscribeHandshakeReq;
import org.apache.iotdb.rpc.subscription.payload.request.PipeSubscribeUnsubscribeReq;

/** The keeper's part in a consumer's handshake, subscribe, unsubscribe and close. */
public final class RequestHooks {

  /** {@code SubscriptionReceiverV1}, of which each connection has its own. */
  public interface HandshakeView {
    /** Whether its last handshake named no group. */
    @Keeps("weirGroupUnnamed")
    boolean weirGroupUnnamed();

    @Keeps("weirGroupUnnamed")
    void weirGroupUnnamed(boolean unnamed);
  }

  private final DurableSubscriptions durable;

  RequestHooks(DurableSubscriptions durable) {
    this.durable = durable;
  }

  void describe(Weave weave) {
    weave.wire(this);
    Pipes.describe(weave);
    weave
        .on(Names.RECEIVER)
        .implement(HandshakeView.class)
        .adviseRefusing("handlePipeSubscribeHandshakeInternal", 1, Handshake.class)
        .filterCall("createConsumer", 1, "setConsumerAttributes", RequestHooks.class, "mark")
        .adviseRefusing("subscribe", 2, Subscribe.class)
        .adviseRefusing("handlePipeSubscribeUnsubscribeInternal", 1, Unsubscribe.class)
        .adviseRefusing("handlePipeSubscribeCloseInternal", 1, Close.class)
        .adviseRefusing("dropConsumer", 1, Drop.class);
  }

  public static void greets(HandshakeView receiver, ConsumerConfig consumer) {
    receiver.weirGroupUnnamed(consumer.getConsumerGroupId() == null);
    if (consumer.getConsumerId() != null && GroupRecord.isReserved(consumer.getConsumerId())) {
      throw new Refusal(
          "Weir: consumer ids that begin with " + GroupRecord.RESERVED + " are Weir's own");
    }
  }

  public static TCreateConsumerReq mark(TCreateConsumerReq request, HandshakeView receiver) {
    Member.mark(request.getConsumerAttributes(), receiver.weirGroupUnnamed());
    return request;
  }

  /** Returns those of the topics to which the group has no subscription yet. */
  public Set<String> subscribes(ConsumerConfig consumer, Set<String> topics) {
    for (String topic : topics) {
      try {
        PipeRights.handTo(durable, consumer, topic);
      } catch (IOException | RuntimeException e) {
        throw new Refusal(
            "Weir: cannot give the pipe of " + Log.quote(topic) + " this login: " + e);
      }
    }
    return durable.keeper.newAmong(consumer.getConsumerGroupId(), topics);
  }

  public void subscribed(ConsumerConfig consumer, Set<String> newTopics) {
    try {
      durable.keeper.keep(consumer.getConsumerGroupId(), orNone(newTopics));
    } catch (IOException e) {
      Log.warn(
          "group "
              + Log.quote(consumer.getConsumerGroupId())
              + " gets its keeper later; its consumers hold its subscriptions until then",
          e);
    }
  }

  public Set<String> topicsOf(ConsumerConfig consumer) {
    return consumer == null
        ? Collections.emptySet()
        : durable.keeper.topicsOf(consumer.getConsumerGroupId(), consumer.getConsumerId());
  }

  /** Only a consumer that was subscribed can end a subscription. */
  public void unsubscribed(ConsumerConfig consumer, Set<String> had, Set<String> asked) {
    Set<String> left = new HashSet<>(orNone(had));
    left.retainAll(asked);
    try {
      if (!left.isEmpty()) {
        durable.keeper.unsubscribed(consumer.getConsumerGroupId(), left);
      }
    } catch (IOException e) {
      throw new Refusal("Weir: the consumer has left, and the subscription stays: " + e);
    }
  }

  /** Lets the consumer go only once its subscriptions can do without it. */
  public void leaves(ConsumerConfig consumer) {
    try {
      if (!topicsOf(consumer).isEmpty()) {
        durable.keeper.keep(consumer.getConsumerGroupId(), Collections.emptySet());
      }
    } catch (IOException e) {
      throw new Refusal("Weir: the consumer stays until its subscriptions have a keeper: " + e);
    }
  }

  public void closed(ConsumerConfig consumer, Set<String> had) {
    try {
      if (consumer != null) {
        durable.keeper.closed(consumer.getConsumerGroupId(), orNone(had));
      }
    } catch (IOException e) {
      throw new Refusal("Weir: the consumer has closed, and its subscriptions stay: " + e);
    }
  }

  /** Advice that has failed at the entry leaves null. */
  private static Set<String> orNone(Set<String> topics) {
    return topics == null ? Collections.emptySet() : topics;
  }

  static final class Handshake {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This SubscriptionReceiverV1 receiver,
        @Advice.Argument(0) PipeSubscribeHandshakeReq request) {
      greets((HandshakeView) receiver, request.getConsumerConfig());
    }
  }

  static final class Subscribe {
    @Advice.OnMethodEnter
    static Set<String> enter(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Argument(1) Set<String> topics) {
      return Wired.get(RequestHooks.class).subscribes(consumer, topics);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) ConsumerConfig consumer, @Advice.Enter Set<String> newTopics) {
      Wired.get(RequestHooks.class).subscribed(consumer, newTopics);
    }
  }

  /** The client's own request. The host also unsubscribes a consumer as it closes. */
  static final class Unsubscribe {
    @Advice.OnMethodEnter
    static Set<String> enter(
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> consumer) {
      return Wired.get(RequestHooks.class).topicsOf(consumer.get());
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> consumer,
        @Advice.Enter Set<String> had,
        @Advice.Argument(0) PipeSubscribeUnsubscribeReq request) {
      Wired.get(RequestHooks.class).unsubscribed(consumer.get(), had, request.getTopicNames());
    }
  }

  @SuppressWarnings("UnusedVariable") // Advice passes a value on by assigning a parameter.
  static final class Close {
    @Advice.OnMethodEnter
    static Set<String> enter(
        @Advice.FieldValue(Names.CONSUMER) ThreadLocal<ConsumerConfig> current,
        @Advice.Local("consumer") ConsumerConfig consumer) {
      consumer = current.get();
      Wired.get(RequestHooks.class).leaves(consumer);
      return Wired.get(RequestHooks.class).topicsOf(consumer);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Local("consumer") ConsumerConfig consumer, @Advice.Enter Set<String> had) {
      Wired.get(RequestHooks.class).closed(consumer, had);
    }
  }

  /** The host also drops a consumer, with its topics, when its connection greets as another. */
  static final class Drop {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) ConsumerConfig consumer) {
      Wired.get(RequestHooks.class).leaves(consumer);
    }
  }
}
