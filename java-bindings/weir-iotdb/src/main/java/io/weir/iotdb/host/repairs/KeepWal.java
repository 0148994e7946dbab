package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;

/**
 * Keeps the WAL until a starting DataNode has bound its queues.
 *
 * <p>The host frees WAL files from the moment that it has recovered them: by its timer, at a flush
 * and when it stops. Until its queues are bound, a replica takes a subscription's backlog for
 * unwanted.
 */
public final class KeepWal extends Repair {
  static final String NAME = "keep-wal";

  private static volatile boolean bound;

  public KeepWal() {
    super(NAME, ConsensusBroker.NAME);
  }

  /** No release is known to be without it. */
  @Override
  boolean hasFault(HostClasses host) {
    return true;
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(Names.WAL + "WALManager")
        .advise("deleteOutdatedFiles", 0, Keep.class)
        .advise("deleteOutdatedFilesInWALNodes", 0, Keep.class);
    weave.on(Names.DATA_NODE).advise("setUpRPCService", 0, Started.class);
  }

  public static boolean mayFree() {
    return bound;
  }

  public static void started() {
    bound = true;
  }

  static final class Keep {
    private Keep() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
    static boolean enter() {
      return mayFree();
    }
  }

  static final class Started {
    private Started() {}

    @Advice.OnMethodEnter
    static void enter() {
      started();
    }
  }
}
