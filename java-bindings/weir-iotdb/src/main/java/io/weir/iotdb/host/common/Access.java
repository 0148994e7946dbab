package io.weir.iotdb.host.common;

import io.weir.iotdb.host.common.Connections.Connection;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Reads;
import java.util.List;
import java.util.Set;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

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

  /** One reason for which a host refuses. Each is a class, since older releases have neither. */
  interface Check {
    boolean refuses(Connection connection, Set<String> topics);
  }

  /** {@code SubscriptionReceiverV1} of a host that checks rights at each poll. */
  public interface UserView {
    /** Null once the connection has ended. */
    @Reads("authenticatedUsername")
    String weirUser();
  }

  private final Connections connections;
  private final List<Check> checks;

  Access(Connections connections, List<Check> checks) {
    this.connections = connections;
    this.checks = checks;
  }

  void start() {
    Chore.start(
        "weir-access",
        PERIOD_MS,
        "cannot tell whom IoTDB refuses; until that works again, such a consumer keeps its Regions"
            + " until it times out",
        () -> Chore.forEach(connections.newest(), this::releaseIfRefused));
  }

  /** The host refuses a poll whole, so the consumer cannot read its other topics either. */
  private void releaseIfRefused(Connection connection) {
    String consumer = connection.consumer.getConsumerId();
    connections
        .consumersOf(connection.consumer)
        .filter(consumers -> isRefused(connection, consumers.topicsOf(consumer)))
        .ifPresent(consumers -> consumers.leave(consumer));
  }

  private boolean isRefused(Connection connection, Set<String> topics) {
    return checks.stream().anyMatch(check -> check.refuses(connection, topics));
  }

  static final class OwnerCheck implements Check {
    @Override
    public boolean refuses(Connection connection, Set<String> topics) {
      TSStatus answer = SubscriptionAgent.topic().checkTopicOwners(connection.consumer, topics);
      return !ConfigNode.isSuccess(answer) && answer.getCode() != OWNER_LEASE_EXPIRED;
    }
  }

  static final class RightsCheck implements Check {
    @Override
    public boolean refuses(Connection connection, Set<String> topics) {
      String user = ((UserView) connection.receiver).weirUser();
      return user != null
          && !ConfigNode.isSuccess(
              SubscriptionAgent.topic()
                  .checkTopicReadPermissions(user, connection.consumer, topics));
    }
  }
}
