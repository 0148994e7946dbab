package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Weave;
import java.nio.ByteBuffer;
import net.bytebuddy.asm.Advice;

/**
 * Reads a WAL entry's search index from the entry itself.
 *
 * <p>The index carries a flag in its sign bit, and a replicated entry has no index. The host takes
 * both for "not stored", and numbers the entry by its position in the file. The queue's cursor then
 * runs ahead, and skips rows.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class WalIndex extends Repair {
  public static final String NAME = "wal-index";

  private static final String READ = "getSearchIndexOrMetadataFallback";
  private static final String DECODE = "extractSearchIndex";

  private static volatile HostMember decode;

  public WalIndex() {
    super(NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.WAL_ITERATOR, READ) && !host.calls(Names.WAL_ITERATOR, READ, DECODE);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.WAL_ITERATOR).advise(READ, 2, FromEntry.class);
    HostMember found =
        weave
            .on("org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.SearchNode")
            .staticMethod(DECODE, 1);
    weave.prepare(() -> decode = found);
  }

  public static long indexOf(ByteBuffer entry, int offset, long ifTooShort) {
    return entry.limit() < offset + Long.BYTES
        ? ifTooShort
        : (Long) decode.call(entry.getLong(offset));
  }

  static final class FromEntry {
    private FromEntry() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) ByteBuffer entry,
        @Advice.FieldValue("SEARCH_INDEX_OFFSET") int offset,
        @Advice.Return(readOnly = false) long index) {
      index = indexOf(entry, offset, index);
    }
  }
}
