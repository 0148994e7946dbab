package io.weir.testbed.cluster;

import java.util.HashMap;
import java.util.Map;

/**
 * What a cluster is started with. Scenarios with equal setups share one cluster.
 *
 * @param dataNodes how many DataNodes
 * @param heapGib each DataNode's heap, from which IoTDB derives its frame and its quotas
 * @param settings lines for {@code iotdb-system.properties}; unless they say otherwise, each
 *     DataNode holds a replica of every Region
 * @param agentOptions for Weir's agent, on the side that has it
 * @param timed whether speed is measured, so that the JVMs keep their optimizing compiler
 */
public record Setup(
    int dataNodes, int heapGib, Map<String, String> settings, String agentOptions, boolean timed) {
  /** One DataNode with IoTDB's and Weir's defaults. */
  public static final Setup PLAIN = new Setup(1, 4, Map.of(), "", false);

  public Setup withDataNodes(int count) {
    return new Setup(count, heapGib, settings, agentOptions, timed);
  }

  public Setup withHeapGib(int size) {
    return new Setup(dataNodes, size, settings, agentOptions, timed);
  }

  public Setup with(String setting, Object value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(setting, value.toString());
    return new Setup(dataNodes, heapGib, Map.copyOf(more), agentOptions, timed);
  }

  public Setup withAgentOption(String option) {
    String more = agentOptions.isEmpty() ? option : agentOptions + "," + option;
    return new Setup(dataNodes, heapGib, settings, more, timed);
  }

  public Setup withTiming() {
    return new Setup(dataNodes, heapGib, settings, agentOptions, true);
  }
}
