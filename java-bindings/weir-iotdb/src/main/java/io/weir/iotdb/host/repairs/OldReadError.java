package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.io.IOException;
import net.bytebuddy.asm.Advice;

/**
 * Has a WAL reader forget an error that it has got over.
 *
 * <p>Opening a file just as it is finished can fail, and works a moment later. The reader keeps the
 * error until it finds another entry. At the WAL's end it finds none, so a queue that merges
 * writers never takes it for caught up, and holds the Region's backlog back until the next write.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a field by assigning to it.
public final class OldReadError extends Repair {
  public OldReadError() {
    super("old-read-error", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.calls(Names.CONSENSUS_QUEUE, "fillOrderedWriterHead", "hasReadError");
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.WAL_ITERATOR).advise("hasNext", 1, Forget.class);
  }

  /** An error that lasts is met again by this very attempt. */
  static final class Forget {
    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue(value = "lastError", readOnly = false) IOException error) {
      error = null;
    }
  }
}
