package io.weir.iotdb.host.common;

import io.weir.iotdb.host.common.ConnectionHooks.Connection;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import java.util.Set;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.rpc.TSStatusCode;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;

/**
 * Lets a consumer go once the host refuses it, because its topic has a new owner or its user has
 * lost a right.
 *
 * <p>No refused request reaches a broker, and the consumer may send none for long. So the host is
 * asked what it would answer, on a thread of its own, since it may have to ask the ConfigNode.
 */
public final class Access {
  private static final long PERIOD_MS = 500;

  /** Nobody may read such a topic, so its events can as well stay where they are. */
  private static final int OWNER_LEASE_EXPIRED = 1917;

  /** {@code SubscriptionTopicAgent} of a host whose topics can have an owner. */
  public interface OwnersView {
    TSStatus checkTopicOwners(ConsumerConfig consumer, Iterable<String> topics);
  }

  /** The same, of a host that checks rights at each poll. */
  public interface RightsView {
    TSStatus checkTopicReadPermissions(
        String user, ConsumerConfig consumer, Iterable<String> topics);
  }

  /** {@code SubscriptionReceiverV1} of such a host. */
  public interface UserView {
    /** Null once the connection has ended. */
    @Reads("authenticatedUsername")
    String weirUser();
  }

  private Access() {}

  static void describe(Weave weave, Seams receiver) {
    Seams topics = weave.on(Names.TOPIC_AGENT);
    boolean hasOwners = topics.has("checkTopicOwners");
    boolean hasRights = topics.has("checkTopicReadPermissions");
    if (hasOwners) {
      topics.implement(OwnersView.class);
    }
    if (hasRights) {
      topics.implement(RightsView.class);
      receiver.implement(UserView.class);
    }
    if (hasOwners || hasRights) {
      weave.uses(Access.class);
      weave.prepare(Access::watch);
    }
  }

  private static void watch() {
    Chore.start(
        "weir-access",
        PERIOD_MS,
        "cannot tell whom IoTDB refuses; until that works again, such a consumer keeps its Regions"
            + " until it times out",
        () -> Chore.forEach(ConnectionHooks.newest(), Access::releaseIfRefused));
  }

  /** The host refuses a poll whole, so the consumer cannot read its other topics either. */
  private static void releaseIfRefused(Connection connection) {
    String consumer = connection.consumer.getConsumerId();
    ConnectionHooks.peers(connection.consumer)
        .filter(peers -> isRefused(connection, peers.topicsOf(consumer)))
        .ifPresent(peers -> peers.leave(consumer));
  }

  private static boolean isRefused(Connection connection, Set<String> topics) {
    Object host = SubscriptionAgent.topic();
    if (host instanceof OwnersView) {
      TSStatus answer = ((OwnersView) host).checkTopicOwners(connection.consumer, topics);
      if (!isSuccess(answer) && answer.getCode() != OWNER_LEASE_EXPIRED) {
        return true;
      }
    }
    String user = host instanceof RightsView ? ((UserView) connection.receiver).weirUser() : null;
    return user != null
        && !isSuccess(
            ((RightsView) host).checkTopicReadPermissions(user, connection.consumer, topics));
  }

  static boolean isSuccess(TSStatus status) {
    return status.getCode() == TSStatusCode.SUCCESS_STATUS.getStatusCode();
  }
}
