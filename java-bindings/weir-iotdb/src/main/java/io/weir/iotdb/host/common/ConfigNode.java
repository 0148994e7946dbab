package io.weir.iotdb.host.common;

import java.io.IOException;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.commons.client.exception.ClientManagerException;
import org.apache.iotdb.db.protocol.client.ConfigNodeClient;
import org.apache.iotdb.db.protocol.client.ConfigNodeClientManager;
import org.apache.iotdb.db.protocol.client.ConfigNodeInfo;
import org.apache.iotdb.rpc.TSStatusCode;
import org.apache.thrift.TException;

/** Asks the ConfigNode, over the DataNode's own connection. */
public final class ConfigNode {
  /** One question. */
  public interface Question<T> {
    T ask(ConfigNodeClient client) throws TException;
  }

  private ConfigNode() {}

  public static boolean isSuccess(TSStatus status) {
    return status.getCode() == TSStatusCode.SUCCESS_STATUS.getStatusCode();
  }

  public static void requireSuccess(TSStatus answer) throws IOException {
    if (!isSuccess(answer)) {
      throw new IOException("the ConfigNode answered " + answer);
    }
  }

  public static <T> T ask(Question<T> question) throws IOException {
    try (ConfigNodeClient client =
        ConfigNodeClientManager.getInstance().borrowClient(ConfigNodeInfo.CONFIG_REGION_ID)) {
      return question.ask(client);
    } catch (ClientManagerException | TException e) {
      throw new IOException(e);
    }
  }
}
