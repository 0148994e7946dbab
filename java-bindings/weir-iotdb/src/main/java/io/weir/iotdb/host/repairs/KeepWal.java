package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Serving;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;

/**
 * Keeps the WAL until a starting DataNode has bound its queues.
 *
 * <p>The host frees WAL files from the moment that it has recovered them: by its timer, at a flush
 * and when it stops. Until its queues are bound, a replica takes a subscription's backlog for
 * unwanted.
 */
public final class KeepWal extends Repair {
  private final Serving serving;

  public KeepWal(Serving serving) {
    super("keep-wal", ConsensusBroker.NAME);
    this.serving = serving;
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(Names.WAL + "WALManager")
        .advise("deleteOutdatedFiles", 0, Keep.class)
        .advise("deleteOutdatedFilesInWALNodes", 0, Keep.class);
    serving.describe(weave);
  }

  static final class Keep {
    @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
    static boolean enter() {
      return Wired.get(Serving.class).hasBegun();
    }
  }
}
