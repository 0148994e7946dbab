package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.keeper.GroupRecord;
import io.weir.iotdb.keeper.Registry;
import io.weir.iotdb.keeper.SubscriptionRecord;
import io.weir.iotdb.keeper.TopicKind;
import io.weir.iotdb.weave.Reads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.commons.subscription.meta.consumer.ConsumerGroupMeta;
import org.apache.iotdb.commons.subscription.meta.consumer.ConsumerMeta;
import org.apache.iotdb.confignode.rpc.thrift.TCloseConsumerReq;
import org.apache.iotdb.confignode.rpc.thrift.TCreateConsumerReq;
import org.apache.iotdb.confignode.rpc.thrift.TGetAllSubscriptionInfoResp;
import org.apache.iotdb.confignode.rpc.thrift.TSubscribeReq;
import org.apache.iotdb.confignode.rpc.thrift.TUnsubscribeReq;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/** Reads and changes groups with the requests that a DataNode makes for any consumer. */
public final class ConfigNodeRegistry implements Registry {
  /** {@code ConsumerGroupMeta}. */
  public interface GroupView {
    @Reads("consumerIdToConsumerMeta")
    Map<String, ConsumerMeta> weirConsumers();
  }

  ConfigNodeRegistry() {}

  @Override
  public int nodeId() {
    return DataNodeFacts.nodeId();
  }

  @Override
  public List<GroupRecord> records() throws IOException {
    TGetAllSubscriptionInfoResp answer = ConfigNode.ask(client -> client.getAllSubscriptionInfo());
    ConfigNode.requireSuccess(answer.getStatus());
    return answer.getAllSubscriptionInfo().stream()
        .map(bytes -> read(ConsumerGroupMeta.deserialize(bytes)))
        .collect(Collectors.toList());
  }

  GroupRecord read(ConsumerGroupMeta group) {
    boolean tableModel = group.visibleUnder(true);
    Map<String, Map<String, String>> consumers = new HashMap<>();
    ((GroupView) group)
        .weirConsumers()
        .forEach((id, consumer) -> consumers.put(id, consumer.getConfig().getAttribute()));
    List<SubscriptionRecord> subscriptions = new ArrayList<>();
    for (String topic : group.getSubscribedTopicNames()) {
      subscriptions.add(
          new SubscriptionRecord(
              topic,
              kindOf(topic, tableModel).orElse(TopicKind.PIPE),
              group.getSubscriptionTime(topic).orElse(0L),
              group.getConsumersSubscribingTopic(topic)));
    }
    return new GroupRecord(group.getConsumerGroupId(), tableModel, consumers, subscriptions);
  }

  @Override
  public Optional<TopicKind> kindOf(String topic, boolean tableModel) {
    return Optional.ofNullable(SubscriptionAgent.topic().getTopicMode(topic, tableModel))
        .map(
            mode ->
                mode.equals("incremental")
                    ? TopicKind.INCREMENTAL
                    : mode.equals("snapshot") ? TopicKind.SNAPSHOT : TopicKind.PIPE);
  }

  @Override
  public Map<Integer, Set<String>> askPeers() throws IOException {
    return Peers.ask();
  }

  @Override
  public void add(GroupRecord record, String consumer, Map<String, String> attributes)
      throws IOException {
    Map<String, String> stored = new HashMap<>(attributes);
    stored.put("group-id", record.group());
    stored.put("consumer-id", consumer);
    // The ConfigNode takes any one consumer's dialect for the group's.
    stored.put("sql-dialect", record.isTableModel() ? "table" : "tree");
    TCreateConsumerReq request =
        new TCreateConsumerReq()
            .setConsumerGroupId(record.group())
            .setConsumerId(consumer)
            .setConsumerAttributes(stored);
    tell(client -> client.createConsumer(request));
  }

  @Override
  public void remove(GroupRecord record, String consumer) throws IOException {
    TCloseConsumerReq request =
        new TCloseConsumerReq().setConsumerGroupId(record.group()).setConsumerId(consumer);
    tell(client -> client.closeConsumer(request));
  }

  @Override
  public void subscribe(GroupRecord record, String consumer, Set<String> topics)
      throws IOException {
    TSubscribeReq request =
        new TSubscribeReq()
            .setConsumerGroupId(record.group())
            .setConsumerId(consumer)
            .setTopicNames(topics)
            .setIsTableModel(record.isTableModel());
    tell(client -> client.createSubscription(request));
  }

  @Override
  public void unsubscribe(GroupRecord record, String consumer, Set<String> topics)
      throws IOException {
    TUnsubscribeReq request =
        new TUnsubscribeReq()
            .setConsumerGroupId(record.group())
            .setConsumerId(consumer)
            .setTopicNames(topics)
            .setIsTableModel(record.isTableModel());
    tell(client -> client.dropSubscription(request));
  }

  private static void tell(ConfigNode.Question<TSStatus> change) throws IOException {
    ConfigNode.requireSuccess(ConfigNode.ask(change));
  }
}
