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

  private final boolean namesPerModel;
  private final HostMember matches;
  private final HostMember buildConverter;

  private Scopes(boolean namesPerModel, HostMember matches, HostMember buildConverter) {
    this.namesPerModel = namesPerModel;
    this.matches = matches;
    this.buildConverter = buildConverter;
  }

  static Scopes describe(Weave weave) {
    Seams setup = weave.on(Names.CONSENSUS_SETUP);
    weave.on("org.apache.iotdb.rpc.subscription.config.TopicConfig").implement(ConfigView.class);
    if (!weave.host().has(Names.TOPIC_AGENT, "getTopicConfigs", 2)) {
      return new Scopes(
          false,
          setup.staticMethod("matchesTopicDatabase", 2),
          setup.staticMethod("buildConverter", 2));
    }
    weave.on(Names.TOPIC_AGENT).implement(ModelsView.class);
    return new Scopes(
        true,
        setup.staticMethod("matchesTopicDataRegion", 3),
        setup.staticMethod("buildConverter", 3));
  }

  /** The test by which the host binds its own Regions, so that all nodes count the same ones. */
  Predicate<String> of(String topic, boolean tableModel) {
    Set<String> name = Collections.singleton(topic);
    Object topics = SubscriptionAgent.topic();
    Object config =
        namesPerModel
            ? ((ModelsView) topics).weirConfigs(name, tableModel).get(topic)
            : SubscriptionAgent.topic().getTopicConfigs(name).get(topic);
    return database ->
        config != null
            && (Boolean)
                (namesPerModel
                    ? matches.call(database, config, tableModel)
                    : matches.call(config, withoutRoot(database)));
  }

  private static String withoutRoot(String database) {
    return database.startsWith(TREE_ROOT) ? database.substring(TREE_ROOT.length()) : database;
  }

  /** False only for a tree topic whose path lies outside the database, named without its root. */
  boolean pathMayReach(Object config, String database) {
    // Building a table topic's converter would also replace its column filter.
    if (((ConfigView) config).isTableTopic()) {
      return true;
    }
    Object converter =
        namesPerModel ? buildConverter.call(null, config, null) : buildConverter.call(config, null);
    return ((ConverterView) converter).weirTreePattern().mayOverlapWithDb(TREE_ROOT + database);
  }
}
