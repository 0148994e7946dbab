package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.function.Predicate;
import org.apache.iotdb.commons.pipe.datastructure.pattern.TreePattern;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusLogToTabletConverter;
import org.apache.iotdb.rpc.subscription.config.TopicConfig;

/** Which databases a topic reads. */
public final class Scopes {
  private static final String TREE_ROOT = "root.";

  /** {@code ConsensusLogToTabletConverter}. */
  public interface ConverterView {
    /** Null for a table topic. */
    @Reads("treePattern")
    TreePattern weirTreePattern();
  }

  private HostMember matches;
  private HostMember buildConverter;

  Scopes() {}

  void describe(Weave weave) {
    weave.wire(this);
    weave.on(Names.CONSENSUS + "ConsensusLogToTabletConverter").implement(ConverterView.class);
    matches = weave.on(Names.CONSENSUS_SETUP).staticMethod("matchesTopicDataRegion", 3);
    buildConverter = weave.on(Names.CONSENSUS_SETUP).staticMethod("buildConverter", 3);
  }

  static boolean isTableModel(ConsensusLogToTabletConverter converter) {
    return ((ConverterView) converter).weirTreePattern() == null;
  }

  /** The test by which the host binds its own Regions, so that all nodes count the same ones. */
  Predicate<String> of(String topic, boolean tableModel) {
    TopicConfig config =
        SubscriptionAgent.topic()
            .getTopicConfigs(Collections.singleton(topic), tableModel)
            .get(topic);
    return database -> config != null && (Boolean) matches.call(database, config, tableModel);
  }

  /** False only for a tree topic whose path lies outside the database, named without its root. */
  public boolean pathMayReach(TopicConfig config, String database) {
    // Building a table topic's converter would also replace its column filter.
    if (config.isTableTopic()) {
      return true;
    }
    Object converter = buildConverter.call(null, config, null);
    return ((ConverterView) converter).weirTreePattern().mayOverlapWithDb(TREE_ROOT + database);
  }
}
