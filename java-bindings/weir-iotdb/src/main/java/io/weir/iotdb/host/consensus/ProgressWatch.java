package io.weir.iotdb.host.consensus;

import io.weir.iotdb.broker.UnstoredProgress;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Optional;
import net.bytebuddy.asm.Advice;

/**
 * Sees when the host fails to store a group's progress, as on a full disk or with names too long
 * for a file. The host only logs that, and goes on.
 */
public final class ProgressWatch extends Part {
  /** {@code ConsensusSubscriptionCommitManager.CommitStateKey}. */
  public interface KeyView {
    @Reads("consumerGroupId")
    String weirStoredGroup();

    @Reads("topicName")
    String weirStoredTopic();

    @Reads("regionIdStr")
    String weirStoredRegion();
  }

  /** Whose progress this thread stores. The method that writes in place is not told. */
  @SuppressWarnings("ThreadLocalUsage") // A node has one such object.
  private final ThreadLocal<KeyView> storing = new ThreadLocal<>();

  private final UnstoredProgress unstored;

  public ProgressWatch(UnstoredProgress unstored) {
    super("progress-watch", ConsensusBroker.NAME);
    this.unstored = unstored;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return ConsensusBroker.absence(host);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave.on(Names.COMMITS + "$CommitStateKey").implement(KeyView.class);
    weave
        .on(Names.COMMITS)
        .advise("persistRegionProgress", 2, Storing.class)
        .advise("overwriteRegionPayload", 3, RegionWritten.class)
        .advise("rewriteTopicProgressFilesUnderLock", 1, TopicWritten.class)
        .advise("removeAllStatesForTopic", 2, Dropped.class);
  }

  public void storing(KeyView key) {
    storing.set(key);
  }

  public void regionWritten(Throwable fault) {
    KeyView key = storing.get();
    if (fault == null) {
      unstored.stored(key.weirStoredGroup(), key.weirStoredTopic(), key.weirStoredRegion());
    } else {
      failed(key, fault);
    }
  }

  public void topicWritten(KeyView key, Throwable fault) {
    if (fault == null) {
      unstored.forget(key.weirStoredGroup(), key.weirStoredTopic());
    } else {
      failed(key, fault);
    }
  }

  public void dropped(String group, String topic) {
    unstored.forget(group, topic);
  }

  private void failed(KeyView key, Throwable fault) {
    unstored.failed(key.weirStoredGroup(), key.weirStoredTopic(), key.weirStoredRegion(), fault);
  }

  static final class Storing {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Object key) {
      Wired.get(ProgressWatch.class).storing((KeyView) key);
    }
  }

  static final class RegionWritten {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Thrown Throwable fault) {
      Wired.get(ProgressWatch.class).regionWritten(fault);
    }
  }

  static final class TopicWritten {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Argument(0) Object key, @Advice.Thrown Throwable fault) {
      Wired.get(ProgressWatch.class).topicWritten((KeyView) key, fault);
    }
  }

  static final class Dropped {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group, @Advice.Argument(1) String topic) {
      Wired.get(ProgressWatch.class).dropped(group, topic);
    }
  }
}
