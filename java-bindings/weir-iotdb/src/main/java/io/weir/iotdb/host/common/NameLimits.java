package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Refusal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;

/**
 * Refuses a subscription for which the host could not make its files. It names them after the group
 * and the topic, and a file's name has at most 255 bytes.
 */
final class NameLimits {
  /** The file of the progress has both names in Base64, and 43 bytes more. */
  private static final int MOST_CONSENSUS_BYTES = 158;

  private final HostFacts host;

  NameLimits(HostFacts host) {
    this.host = host;
  }

  void check(ConsumerConfig consumer, Set<String> topics) {
    String group = consumer.getConsumerGroupId();
    for (String topic : topics) {
      int bytes = (group + topic).getBytes(StandardCharsets.UTF_8).length;
      if (bytes > MOST_CONSENSUS_BYTES) {
        try {
          check(group, topic, Topics.isTableModel(consumer.getAttribute()), bytes);
        } catch (IOException e) {
          throw new Refusal("Weir: cannot look topic " + Log.quote(topic) + " up: " + e);
        }
      }
    }
  }

  private void check(String group, String topic, boolean tableModel, int bytes) throws IOException {
    boolean incremental =
        Topics.isIncremental(Topics.of(tableModel).getOrDefault(topic, Collections.emptyMap()));
    if (!incremental && bytes <= host.mostPipeNameBytes()) {
      return;
    }
    String fault =
        String.format(
            Locale.ROOT,
            "the names of group %s and topic %s have %d bytes together, and may have at most %d"
                + " bytes, or IoTDB cannot %s",
            Log.quote(group),
            Log.quote(topic),
            bytes,
            incremental ? MOST_CONSENSUS_BYTES : host.mostPipeNameBytes(),
            incremental ? "store the progress" : "hand over the topic's files");
    // The backlog of a subscription that exists must stay within its consumers' reach.
    if (!Topics.subscribedGroups(topic, tableModel).contains(group)) {
      throw new Refusal("Weir: " + fault);
    }
    Log.error(fault + ". Move its consumers to a group with a shorter name.");
  }
}
