package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Catalog;
import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.DataNodeFacts;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupType;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.confignode.rpc.thrift.TRegionInfo;
import org.apache.iotdb.confignode.rpc.thrift.TShowRegionReq;
import org.apache.iotdb.confignode.rpc.thrift.TShowRegionResp;
import org.apache.iotdb.rpc.TSStatusCode;

/** Answers through the DataNode's own connection to the ConfigNode. */
final class HostCatalog implements Catalog {
  @Override
  public int localNodeId() {
    return DataNodeFacts.nodeId();
  }

  @Override
  public Map<String, String> databasesByRegion() throws IOException {
    Map<String, String> databases = new HashMap<>();
    for (boolean tableModel : new boolean[] {false, true}) {
      TShowRegionResp answer =
          ConfigNode.ask(
              client ->
                  client.showRegion(
                      new TShowRegionReq()
                          .setConsensusGroupType(TConsensusGroupType.DataRegion)
                          .setIsTableModel(tableModel)));
      if (answer.getStatus().getCode() != TSStatusCode.SUCCESS_STATUS.getStatusCode()) {
        throw new IOException("the ConfigNode answered " + answer.getStatus());
      }
      for (TRegionInfo replica : answer.getRegionInfoList()) {
        ConsensusGroupId region =
            ConsensusGroupId.Factory.createFromTConsensusGroupId(replica.getConsensusGroupId());
        databases.put(region.toString(), replica.getDatabase());
      }
    }

    return databases;
  }
}
