package io.weir.iotdb.host.common;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.subscription.meta.topic.TopicMeta;
import org.apache.iotdb.confignode.rpc.thrift.TGetAllTopicInfoResp;
import org.apache.iotdb.confignode.rpc.thrift.TShowSubscriptionInfo;
import org.apache.iotdb.confignode.rpc.thrift.TShowSubscriptionReq;
import org.apache.iotdb.confignode.rpc.thrift.TShowSubscriptionResp;

/** Topics and their subscriptions as the ConfigNode has them. Each model has names of its own. */
public final class Topics {
  private Topics() {}

  /** The attributes of each topic of that model, by its name. */
  public static Map<String, Map<String, String>> of(boolean tableModel) throws IOException {
    TGetAllTopicInfoResp answer = ConfigNode.ask(client -> client.getAllTopicInfo());
    ConfigNode.requireSuccess(answer.getStatus());
    return answer.getAllTopicInfo().stream()
        .map(TopicMeta::deserialize)
        .filter(topic -> isTableModel(topic.getConfig().getAttribute()) == tableModel)
        .collect(
            Collectors.toMap(TopicMeta::getTopicName, topic -> topic.getConfig().getAttribute()));
  }

  public static Set<String> subscribedGroups(String topic, boolean tableModel) throws IOException {
    TShowSubscriptionReq request = new TShowSubscriptionReq().setTopicName(topic);
    // By name, since 1.3 has no table model.
    Optional.ofNullable(TShowSubscriptionReq._Fields.findByName("isTableModel"))
        .ifPresent(field -> request.setFieldValue(field, tableModel));
    TShowSubscriptionResp answer = ConfigNode.ask(client -> client.showSubscription(request));
    ConfigNode.requireSuccess(answer.getStatus());
    return answer.getSubscriptionInfoList().stream()
        .map(TShowSubscriptionInfo::getConsumerGroupId)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** For the attributes of a topic, of a statement that alters one, or of a consumer. */
  public static boolean isTableModel(Map<String, String> attributes) {
    return "table"
        .equalsIgnoreCase(
            attributes.getOrDefault("__system.sql-dialect", attributes.get("sql-dialect")));
  }

  /** Whether the topic is one of the consensus broker's. */
  public static boolean isIncremental(Map<String, String> attributes) {
    String mode = attributes.getOrDefault("mode", "").trim();
    return mode.equalsIgnoreCase("incremental") || mode.equalsIgnoreCase("consensus");
  }
}
