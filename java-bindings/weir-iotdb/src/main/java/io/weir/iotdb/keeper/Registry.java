package io.weir.iotdb.keeper;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The cluster, as far as it stores groups.
 *
 * <p>A change succeeds only if every DataNode takes it. One that fails holds up all others for
 * seconds, and the end of a subscription that fails has already wiped its progress on the nodes
 * that are up. So {@link #askPeers} goes before a change that can wait.
 */
public interface Registry {
  int nodeId();

  /** All groups, as the ConfigNode has them now. */
  List<GroupRecord> records() throws IOException;

  default GroupRecord record(String group) throws IOException {
    return records().stream()
        .filter(record -> record.group.equals(group))
        .findAny()
        .orElseGet(() -> GroupRecord.empty(group));
  }

  /** Empty if there is no such topic. It makes no remote call. */
  Optional<TopicKind> kindOf(String topic, boolean tableModel);

  /**
   * What each other DataNode with the agent {@linkplain KnownGroups#overdue finds overdue}, by its
   * id.
   *
   * @throws IOException if any DataNode does not answer
   */
  Map<Integer, Set<String>> askPeers() throws IOException;

  void add(GroupRecord record, String consumer, Map<String, String> attributes) throws IOException;

  void remove(GroupRecord record, String consumer) throws IOException;

  void subscribe(GroupRecord record, String consumer, Set<String> topics) throws IOException;

  void unsubscribe(GroupRecord record, String consumer, Set<String> topics) throws IOException;
}
