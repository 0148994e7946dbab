package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;

/**
 * Lets other files be read while one waits for its consumer.
 *
 * <p>The host has slots for a few parsers, and one for each Region of a pipe. A file that a topic
 * delivers as several events keeps its slot between them. The poll that wants another file then
 * waits until it times out, and so does any pipe. The parser's memory stays accounted for.
 */
public final class ParserSlot extends Repair {
  private static final String PIPE = "org.apache.iotdb.db.pipe.";
  private static final String BATCH =
      Names.SUBSCRIPTION + "event.batch.SubscriptionPipeTabletEventBatch";

  /** {@code PipeTsFileInsertionEvent}. */
  public interface SlotView {
    @Calls("releaseTsFileParserMemoryIfReserved")
    void weirReleaseSlot();
  }

  public ParserSlot() {
    super("parser-slot", PipeBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(
        PIPE + "resource.memory.PipeMemoryManager", "reservedTsFileParserCountByPipeRegion");
  }

  @Override
  public void describe(Weave weave) {
    weave.on(PIPE + "event.common.tsfile.PipeTsFileInsertionEvent").implement(SlotView.class);
    weave.on(BATCH).advise("nextInternal", 0, HasRead.class);
  }

  static final class HasRead {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("currentTsFileInsertionEvent") Object file) {
      if (file != null) {
        ((SlotView) file).weirReleaseSlot();
      }
    }
  }
}
