package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Views.ConverterView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/** Which databases a topic reads. */
public final class Scopes {
  private static final String TREE_ROOT = "root.";

  /** {@code SubscriptionTopicAgent}, where a tree and a table topic may share a name. */
  public interface ModelsView {
    @Calls("getTopicConfigs")
    Map<String, ?> weirConfigs(Set<String> topics, boolean tableModel);
  }

  /** {@code TopicConfig}. */
  public interface ConfigView {
    boolean isTableTopic();
  }

  private final HostMember matches;
  private final HostMember buildConverter;

  private Scopes(HostMember matches, HostMember buildConverter) {
    this.matches = matches;
    this.buildConverter = buildConverter;
  }

  static Scopes describe(Weave weave) {
    Seams setup = weave.on(Names.CONSENSUS_SETUP);
    weave.on("org.apache.iotdb.rpc.subscription.config.TopicConfig").implement(ConfigView.class);
    weave.on(Names.TOPIC_AGENT).implement(ModelsView.class);
    return new Scopes(
        setup.staticMethod("matchesTopicDataRegion", 3), setup.staticMethod("buildConverter", 3));
  }

  /** The test by which the host binds its own Regions, so that all nodes count the same ones. */
  Predicate<String> of(String topic, boolean tableModel) {
    Object topics = SubscriptionAgent.topic();
    Object config =
        ((ModelsView) topics).weirConfigs(Collections.singleton(topic), tableModel).get(topic);
    return database -> config != null && (Boolean) matches.call(database, config, tableModel);
  }

  /** False only for a tree topic whose path lies outside the database, named without its root. */
  boolean pathMayReach(Object config, String database) {
    // Building a table topic's converter would also replace its column filter.
    if (((ConfigView) config).isTableTopic()) {
      return true;
    }
    Object converter = buildConverter.call(null, config, null);
    return ((ConverterView) converter).weirTreePattern().mayOverlapWithDb(TREE_ROOT + database);
  }
}
