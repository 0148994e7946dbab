package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Catalog;
import io.weir.iotdb.host.consensus.Views.ConverterView;
import io.weir.iotdb.weave.HostMember;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupType;
import org.apache.iotdb.commons.client.exception.ClientManagerException;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.commons.pipe.datastructure.pattern.TreePattern;
import org.apache.iotdb.confignode.rpc.thrift.TRegionInfo;
import org.apache.iotdb.confignode.rpc.thrift.TShowRegionReq;
import org.apache.iotdb.confignode.rpc.thrift.TShowRegionResp;
import org.apache.iotdb.db.conf.IoTDBDescriptor;
import org.apache.iotdb.db.protocol.client.ConfigNodeClient;
import org.apache.iotdb.db.protocol.client.ConfigNodeClientManager;
import org.apache.iotdb.db.protocol.client.ConfigNodeInfo;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.rpc.TSStatusCode;
import org.apache.thrift.TException;

/** Answers from the DataNode's topic list, and through its own connection to the ConfigNode. */
final class HostCatalog implements Catalog {
  private static final String TREE_ROOT = "root.";

  private final HostMember matchesTopicDatabase;
  private final HostMember buildConverter;

  HostCatalog(HostMember matchesTopicDatabase, HostMember buildConverter) {
    this.matchesTopicDatabase = matchesTopicDatabase;
    this.buildConverter = buildConverter;
  }

  @Override
  public int localNodeId() {
    return thisNodeId();
  }

  static int thisNodeId() {
    return IoTDBDescriptor.getInstance().getConfig().getDataNodeId();
  }

  /** The test by which the host binds its own Regions, so that all nodes count the same ones. */
  @Override
  public Predicate<String> scopeOf(String topic) {
    Object config =
        SubscriptionAgent.topic().getTopicConfigs(Collections.singleton(topic)).get(topic);
    return database ->
        config != null && (Boolean) matchesTopicDatabase.call(config, withoutRoot(database));
  }

  private static String withoutRoot(String database) {
    return database.startsWith(TREE_ROOT) ? database.substring(TREE_ROOT.length()) : database;
  }

  /** False only for a tree topic whose path lies outside the database, named without its root. */
  boolean pathMayReach(Object topicConfig, String database) {
    TreePattern path = ((ConverterView) buildConverter.call(topicConfig, null)).weirTreePattern();
    return path == null || path.mayOverlapWithDb(TREE_ROOT + database);
  }

  @Override
  public Map<String, String> databasesByRegion() throws IOException {
    Map<String, String> databases = new HashMap<>();
    try (ConfigNodeClient client =
        ConfigNodeClientManager.getInstance().borrowClient(ConfigNodeInfo.CONFIG_REGION_ID)) {
      for (boolean tableModel : new boolean[] {false, true}) {
        TShowRegionResp answer =
            client.showRegion(
                new TShowRegionReq()
                    .setConsensusGroupType(TConsensusGroupType.DataRegion)
                    .setIsTableModel(tableModel));
        if (answer.getStatus().getCode() != TSStatusCode.SUCCESS_STATUS.getStatusCode()) {
          throw new IOException("the ConfigNode answered " + answer.getStatus());
        }
        for (TRegionInfo replica : answer.getRegionInfoList()) {
          ConsensusGroupId region =
              ConsensusGroupId.Factory.createFromTConsensusGroupId(replica.getConsensusGroupId());
          databases.put(region.toString(), replica.getDatabase());
        }
      }
    } catch (ClientManagerException | TException e) {
      throw new IOException(e);
    }
    return databases;
  }
}
