package io.weir.iotdb.host.consensus;

import io.weir.iotdb.weave.Seams;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;

/**
 * Leaves replicated entries without a search index.
 *
 * <p>In a WAL file that begins with a local write, the host numbers them by their position. The
 * queue then takes them for read, or moves past the local writes that later get those numbers.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class ReplicatedIndex {
  private ReplicatedIndex() {}

  /** {@code ProgressWALReader}. */
  public interface View {
    int getCurrentEntryNodeId();
  }

  static void describe(Seams fileReader) {
    fileReader.implement(View.class).advise("getCurrentEntrySearchIndex", 0, OnlyLocal.class);
  }

  /**
   * A file that was repaired after a crash names no writers. Its local entries hold their index.
   */
  public static long ifLocal(Object fileReader, long indexByPosition) {
    int writer = ((View) fileReader).getCurrentEntryNodeId();
    return writer == HostCatalog.thisNodeId()
        ? indexByPosition
        : ConsensusReqReader.DEFAULT_SEARCH_INDEX;
  }

  static final class OnlyLocal {
    private OnlyLocal() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object fileReader, @Advice.Return(readOnly = false) long index) {
      index = ifLocal(fileReader, index);
    }
  }
}
