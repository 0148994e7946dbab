package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.lang.reflect.Constructor;
import java.util.Collections;
import java.util.function.Predicate;
import org.apache.iotdb.commons.pipe.datastructure.pattern.TreePattern;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusLogToTabletConverter;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionSetupHandler;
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

  /** The static methods of {@code ConsensusSubscriptionSetupHandler}. */
  public interface SetupView {
    @Calls("matchesTopicDataRegion")
    boolean weirMatches(String database, TopicConfig config, boolean tableModel);

    @Calls("buildConverter")
    ConverterView weirConverter(String topic, TopicConfig config, String database);
  }

  private Scopes() {}

  static void describe(Weave weave) {
    weave.on(Names.CONSENSUS + "ConsensusLogToTabletConverter").implement(ConverterView.class);
    weave.on(Names.CONSENSUS_SETUP).implement(SetupView.class);
  }

  static boolean isTableModel(ConsensusLogToTabletConverter converter) {
    return ((ConverterView) converter).weirTreePattern() == null;
  }

  /** The test by which the host binds its own Regions, so that all nodes count the same ones. */
  static Predicate<String> of(String topic, boolean tableModel) {
    TopicConfig config =
        SubscriptionAgent.topic()
            .getTopicConfigs(Collections.singleton(topic), tableModel)
            .get(topic);
    return database -> config != null && setup().weirMatches(database, config, tableModel);
  }

  /** False only for a tree topic whose path lies outside the database, named without its root. */
  public static boolean pathMayReach(TopicConfig config, String database) {
    // Building a table topic's converter would also replace its column filter.
    return config.isTableTopic()
        || setup()
            .weirConverter(null, config, null)
            .weirTreePattern()
            .mayOverlapWithDb(TREE_ROOT + database);
  }

  /** A view needs an instance, and the host makes none. */
  private static SetupView setup() {
    try {
      Constructor<?> constructor = ConsensusSubscriptionSetupHandler.class.getDeclaredConstructor();
      constructor.setAccessible(true);
      return (SetupView) constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
