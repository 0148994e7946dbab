package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Catalog;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupType;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.confignode.rpc.thrift.TRegionInfo;
import org.apache.iotdb.confignode.rpc.thrift.TShowRegionReq;
import org.apache.iotdb.confignode.rpc.thrift.TShowRegionResp;

/** Answers through the DataNode's own connection to the ConfigNode. */
public final class HostCatalog implements Catalog {
  @Override
  public int localNodeId() {
    return DataNodeFacts.nodeId();
  }

  @Override
  public Map<String, String> databasesByRegion() throws IOException {
    Map<String, String> databases = new HashMap<>();
    for (boolean tableModel : new boolean[] {false, true}) {
      TShowRegionReq request =
          new TShowRegionReq().setConsensusGroupType(TConsensusGroupType.DataRegion);
      // By name, since 1.3 has no table model.
      Optional.ofNullable(TShowRegionReq._Fields.findByName("isTableModel"))
          .ifPresent(field -> request.setFieldValue(field, tableModel));
      TShowRegionResp answer = ConfigNode.ask(client -> client.showRegion(request));
      ConfigNode.requireSuccess(answer.getStatus());
      for (TRegionInfo replica : answer.getRegionInfoList()) {
        ConsensusGroupId region =
            ConsensusGroupId.Factory.createFromTConsensusGroupId(replica.getConsensusGroupId());
        databases.put(region.toString(), replica.getDatabase());
      }
    }

    return databases;
  }
}
