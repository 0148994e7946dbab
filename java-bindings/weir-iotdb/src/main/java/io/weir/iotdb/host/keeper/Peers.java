package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.weave.Wired;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TDataNodeLocation;
import org.apache.iotdb.common.rpc.thrift.TEndPoint;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.commons.client.IClientManager;
import org.apache.iotdb.commons.client.exception.ClientManagerException;
import org.apache.iotdb.commons.client.sync.SyncDataNodeInternalServiceClient;
import org.apache.iotdb.confignode.rpc.thrift.TShowClusterResp;
import org.apache.iotdb.db.queryengine.plan.Coordinator;
import org.apache.thrift.TException;
import org.apache.tsfile.external.commons.lang3.exception.ExceptionUtils;

/**
 * Asks the other DataNodes what they find overdue.
 *
 * <p>The question is IoTDB's own test of a connection, on the internal port. A node with the agent
 * adds its findings to the answer, and one without it only shows that it is up.
 */
public final class Peers {
  private static final String SIGN = "weir";

  private Peers() {}

  static Map<Integer, Set<String>> ask() throws IOException {
    TShowClusterResp cluster = ConfigNode.ask(client -> client.showCluster());
    ConfigNode.requireSuccess(cluster.getStatus());
    Map<Integer, Set<String>> overdue = new HashMap<>();
    for (TDataNodeLocation node : cluster.getDataNodeList()) {
      int id = node.getDataNodeId();
      if (cluster.getNodeStatus().getOrDefault(id, "").startsWith("Unknown")) {
        throw down(node, null);
      }
      if (id != DataNodeFacts.nodeId()) {
        TSStatus answer = ask(node);
        if (SIGN.equals(answer.getMessage())) {
          overdue.put(
              id,
              answer.getSubStatus().stream().map(TSStatus::getMessage).collect(Collectors.toSet()));
        }
      }
    }
    return overdue;
  }

  private static TSStatus ask(TDataNodeLocation node) throws IOException {
    try {
      return askOnce(node);
    } catch (IOException e) {
      if (ExceptionUtils.getRootCause(e) instanceof SocketTimeoutException) {
        throw e;
      }
      // IoTDB keeps its connections to a node that has restarted, and they are dead.
      connections().clear(node.getInternalEndPoint());
      return askOnce(node);
    }
  }

  private static TSStatus askOnce(TDataNodeLocation node) throws IOException {
    try (SyncDataNodeInternalServiceClient client =
        connections().borrowClient(node.getInternalEndPoint())) {
      return client.testConnectionEmptyRPC();
    } catch (ClientManagerException | TException e) {
      throw down(node, e);
    }
  }

  private static IClientManager<TEndPoint, SyncDataNodeInternalServiceClient> connections() {
    return Coordinator.getInstance().getInternalServiceClientManager();
  }

  private static IOException down(TDataNodeLocation node, Exception cause) {
    return new IOException(
        "DataNode "
            + node.getDataNodeId()
            + " does not answer, and IoTDB changes a subscription only while all DataNodes do",
        cause);
  }

  public static TSStatus answer(DurableSubscriptions durable, int code) {
    return new TSStatus(code)
        .setMessage(SIGN)
        .setSubStatus(
            durable.known.overdue().stream()
                .map(one -> new TSStatus(code).setMessage(one))
                .collect(Collectors.toList()));
  }

  static final class Asked {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) TSStatus status) {
      status = answer(Wired.get(DurableSubscriptions.class), status.getCode());
    }
  }
}
