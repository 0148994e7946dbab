package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import net.bytebuddy.asm.Advice;

/**
 * Sees when the host fails to store a group's progress, as on a full disk or with names too long
 * for a file. The host only logs that, and goes on.
 */
public final class ProgressWatch implements Part {
  /** Whose progress this thread stores. The method that writes in place is not told. */
  private static final ThreadLocal<Object> STORING = new ThreadLocal<>();

  /** {@code ConsensusSubscriptionCommitManager.CommitStateKey}. */
  public interface KeyView {
    @Reads("consumerGroupId")
    String weirStoredGroup();

    @Reads("topicName")
    String weirStoredTopic();

    @Reads("regionIdStr")
    String weirStoredRegion();
  }

  @Override
  public String name() {
    return "progress-watch";
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return ConsensusBroker.absence(host);
  }

  @Override
  public List<String> needs() {
    return Collections.singletonList(ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.COMMITS + "$CommitStateKey").implement(KeyView.class);
    weave
        .on(Names.COMMITS)
        .advise("persistRegionProgress", 2, Storing.class)
        .advise("overwriteRegionPayload", 3, RegionWritten.class)
        .advise("rewriteTopicProgressFilesUnderLock", 1, TopicWritten.class)
        .advise("removeAllStatesForTopic", 2, Dropped.class);
  }

  public static void storing(Object key) {
    STORING.set(key);
  }

  public static void regionWritten(Throwable fault) {
    KeyView key = (KeyView) STORING.get();
    if (fault == null) {
      Wiring.get()
          .groups
          .unstoredProgress()
          .stored(key.weirStoredGroup(), key.weirStoredTopic(), key.weirStoredRegion());
    } else {
      failed(key, fault);
    }
  }

  public static void topicWritten(KeyView key, Throwable fault) {
    if (fault == null) {
      Wiring.get().groups.unstoredProgress().forget(key.weirStoredGroup(), key.weirStoredTopic());
    } else {
      failed(key, fault);
    }
  }

  private static void failed(KeyView key, Throwable fault) {
    Wiring.get()
        .groups
        .unstoredProgress()
        .failed(key.weirStoredGroup(), key.weirStoredTopic(), key.weirStoredRegion(), fault);
  }

  static final class Storing {
    private Storing() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Object key) {
      storing(key);
    }
  }

  static final class RegionWritten {
    private RegionWritten() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Thrown Throwable fault) {
      regionWritten(fault);
    }
  }

  static final class TopicWritten {
    private TopicWritten() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Argument(0) Object key, @Advice.Thrown Throwable fault) {
      topicWritten((KeyView) key, fault);
    }
  }

  static final class Dropped {
    private Dropped() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group, @Advice.Argument(1) String topic) {
      Wiring.get().groups.unstoredProgress().forget(group, topic);
    }
  }
}
